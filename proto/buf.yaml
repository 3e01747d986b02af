version: v2
lint:
  use:
    - STANDARD
  # The API follows Google's AIPs, under which a method returns the resource itself, or Empty.
  except:
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
  # InferPosterior is CreatePosterior with progress reports, and takes the same request.
  ignore_only:
    RPC_REQUEST_STANDARD_NAME:
      - ird/v1/service.proto
