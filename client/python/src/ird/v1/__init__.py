"""The API's messages, generated from proto/ird/v1 when the package is built."""
