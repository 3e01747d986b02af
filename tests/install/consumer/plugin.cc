// Prints the names of the server's MDPs.
#include <ird/client.h>
#include <ird/control_stream.h>

#include <iostream>

int main() {
  const auto client = ird::Client::Connect(ird::ClientOptions::FromEnvironment());
  const auto mdps = client.ok() ? client->ListMdps() : client.status();
  if (!mdps.ok()) {
    std::cerr << mdps.status() << '\n';
    return 1;
  }
  for (const ird::v1::Mdp& mdp : *mdps) std::cout << mdp.name() << '\n';
}
