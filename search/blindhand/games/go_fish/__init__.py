"""Go Fish, by the default rules of OpenSpiel."""
