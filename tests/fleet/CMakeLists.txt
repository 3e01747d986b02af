# Proofs under faults and load, on the real server: quick here, and at full size under ./dev prove.
include(../store/PostgresTest.cmake)
ird_postgres_test(fleet_test SOURCES deployment_test.cc durability_test.cc fixture_test.cc fleet.cc load_test.cc
                  outage_test.cc replicas_test.cc
                  LIBRARIES ird_client ird_proto PRECOMPILE GRPC)
add_dependencies(fleet_test ird)
