"""OpenSpiel's card games as custom games. It has the rules; views and worlds are made here."""
