# The example controller, built here as it would be against an installed ird.
add_library(ird::client ALIAS ird_client)
add_subdirectory(controller)
ird_sources(controller)
