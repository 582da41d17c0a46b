version: v2
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_FIELD
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
  ignore_only:
    # StreamHint takes and gives the very messages of Hint.
    RPC_REQUEST_RESPONSE_UNIQUE: [blindhand/v1/bot.proto]
    RPC_REQUEST_STANDARD_NAME: [blindhand/v1/bot.proto]
    RPC_RESPONSE_STANDARD_NAME: [blindhand/v1/bot.proto]
breaking:
  use:
    - FILE
