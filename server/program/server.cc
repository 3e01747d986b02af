#include "server/program/server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/security/tls_credentials_options.h>

#include <csignal>
#include <future>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "base/library_logs.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "server/program/service.h"

#ifdef IRD_LIBRARIES_LOG_THROUGH_ABSEIL
#include "absl/log/log_sink_registry.h"
#endif

namespace ird::server {
namespace {

struct Listener {
  std::unique_ptr<grpc::Server> server;
  Address address;  // With the port that it got.
};

// gRPC's log says why a connection failed, so it goes into ours.
void AdoptLibraryLogs() {
  SilenceLibraries();
#ifdef IRD_LIBRARIES_LOG_THROUGH_ABSEIL
  struct Sink final : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      if (entry.log_severity() >= absl::LogSeverity::kError)
        Log(LogLevel::kWarning, "grpc", {{"message", entry.text_message()}});
    }
  };
  absl::AddLogSink(new Sink);
#else
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(LogLevel::kWarning, "grpc", {{"message", entry->message}});
  });
#endif
}

std::shared_ptr<grpc::ServerCredentials> Transport(const CurrentCredentials& current) {
  const Credentials credentials = *current.get();
  if (!credentials.has_tls()) return grpc::InsecureServerCredentials();
  // A certificate is checked if it is shown, but not demanded: a token will do, and health is open.
  grpc::SslServerCredentialsOptions options(credentials.client_ca().empty()
                                                ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                                : GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = credentials.client_ca();
  options.pem_key_cert_pairs = {{credentials.key(), credentials.certificate()}};
  std::shared_ptr<grpc::ServerCredentials> tls = grpc::SslServerCredentials(options);
  tls->SetAuthMetadataProcessor(GuardReflection(current));
  return tls;
}

absl::StatusOr<Listener> Listen(grpc::ServerBuilder& builder, Address address,
                                const std::shared_ptr<grpc::ServerCredentials>& transport) {
  // Otherwise a second server could bind the same port with no error.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  const std::string wanted = address.ToString();
  builder.AddListeningPort(wanted, transport, &address.port);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) {
    return absl::UnavailableError(absl::StrCat(
        "cannot listen on ", wanted, "; is that this machine's address, and is the port free?"));
  }
  server->GetHealthCheckService()->SetServingStatus(kServiceName, true);
  return Listener{std::move(server), std::move(address)};
}

void Configure(grpc::ServerBuilder& builder, const Flags& flags) {
  const Capacity& capacity = flags.capacity;
  // Only reflection runs on gRPC's own threads.
  grpc::ResourceQuota quota;
  quota.SetMaxThreads(32);
  quota.Resize(capacity.memory_bytes);  // A last resort: past it, gRPC cuts off any call.
  builder.SetResourceQuota(quota);
  // Otherwise a call that is waiting for its turn may already send megabytes.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.SetMaxReceiveMessageSize(capacity.max_request_bytes());
  // gRPC inflates a message before it checks the size, which nothing would then bound.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);

  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);  // Clients may ping as they like.
  if (flags.max_connection_age_seconds > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               1000 * flags.max_connection_age_seconds);
  }
}

absl::StatusOr<Listener> ListenForProbes(const std::string& text) {
  IRD_ASSIGN_OR_RETURN(const Address address, Address::Parse(text, "--health-listen"));
  grpc::ServerBuilder builder;
  grpc::ResourceQuota quota;
  builder.SetResourceQuota(quota.SetMaxThreads(16));
  return Listen(builder, address, grpc::InsecureServerCredentials());
}

// Lets the calls in progress finish, for up to `timeout`, and then cancels whatever is left, such
// as idle streams and health watchers. Returns once the server has `closed`.
void Drain(grpc::Server& server, const Service& service, absl::Duration timeout,
           const std::future<void>& closed) {
  const absl::Time deadline = absl::Now() + timeout;
  const auto wait = [&](int milliseconds) {
    return closed.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
  };
  while (!wait(10) && service.calls_in_progress() > 0 && absl::Now() < deadline) continue;
  if (!wait(500)) grpc_server_cancel_all_calls(server.c_server());
  closed.wait();
}

// Reloads the credentials at each SIGHUP. The first SIGTERM or SIGINT notifies `stop`, and a second
// exits at once.
void HandleSignals(const sigset_t& signals, CurrentCredentials& credentials,
                   absl::Notification& stop, const std::atomic<bool>& over) {
  for (int signal = 0; sigwait(&signals, &signal) == 0 && !over;) {
    // Process 1 of a container is not ended by a signal's default action.
    if (signal != SIGHUP && stop.HasBeenNotified()) std::_Exit(128 + signal);
    if (signal != SIGHUP) {
      stop.Notify();
      continue;
    }
    const std::shared_ptr<const Credentials> old = credentials.get();
    if (const absl::Status status = credentials.Reload(); !status.ok()) {
      Log(LogLevel::kError, "credentials not read; the old ones stay",
          {{"message", status.message()}});
    } else if (const auto fresh = credentials.get(); fresh->certificate() != old->certificate() ||
                                                     fresh->client_ca() != old->client_ca()) {
      Log(LogLevel::kWarning, "tokens read again; the new certificates need a restart");
    } else {
      Log(LogLevel::kInfo, "tokens read again");
    }
  }
}

}  // namespace

absl::Status Serve(const Flags& flags) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const LogWriter log(flags.log_level);
  AdoptLibraryLogs();

  IRD_ASSIGN_OR_RETURN(const Address address, Address::Parse(flags.listen, "--listen"));
  IRD_ASSIGN_OR_RETURN(Credentials loaded, Credentials::Load(flags.credentials));
  if (const absl::Status exposure = loaded.CheckExposure(address); !exposure.ok()) {
    if (!flags.insecure) return exposure;
    Log(LogLevel::kWarning, "listening beyond loopback without TLS or without credentials");
  }
  CurrentCredentials credentials(flags.credentials, std::move(loaded));
  absl::Notification stop;
  std::atomic<bool> over = false;
  std::jthread signal_handler([&] { HandleSignals(signals, credentials, stop, over); });
  const absl::Cleanup end_handler = [&] {
    over = true;
    pthread_kill(signal_handler.native_handle(), SIGHUP);
  };
  IRD_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, OpenStore(flags.store));
  Backend backend(*store, flags.capacity);
  Metrics metrics(backend);

  std::string metrics_address;
  if (!flags.metrics_listen.empty()) {
    IRD_ASSIGN_OR_RETURN(Address at, Address::Parse(flags.metrics_listen, "--metrics-listen"));
    IRD_ASSIGN_OR_RETURN(at, metrics.Expose(at));
    metrics_address = at.ToString();
  }
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  Configure(builder, flags);
  Service service(backend, credentials, metrics, flags.slow_call_seconds, builder);
  IRD_ASSIGN_OR_RETURN(const Listener api, Listen(builder, address, Transport(credentials)));
  service.Start();
  const absl::Cleanup end_service = [&] {
    api.server->Shutdown(std::chrono::system_clock::now());
    service.Join();
  };
  Listener probes;
  if (!flags.health_listen.empty()) {
    IRD_ASSIGN_OR_RETURN(probes, ListenForProbes(flags.health_listen));
  }

  std::cout << "ird-server listening on " << api.address.ToString() << '\n';
  if (probes.server != nullptr) std::cout << "health on " << probes.address.ToString() << '\n';
  if (!metrics_address.empty()) std::cout << "metrics on " << metrics_address << '\n';
  std::cout.flush();
  Log(LogLevel::kInfo, "serving",
      {{"version", IRD_VERSION},
       {"address", api.address.ToString()},
       {"store", DescribeStore(flags.store)},
       {"threads", static_cast<double>(flags.capacity.threads)},
       {"memory_mib", static_cast<double>(flags.capacity.memory_bytes >> 20)}});

  // Started now, since at shutdown the process may be unable to start a thread.
  absl::Notification close;
  const std::future<void> closed = std::async(std::launch::async, [&] {
    close.WaitForNotification();
    api.server->Shutdown();
  });
  stop.WaitForNotification();
  Log(LogLevel::kInfo, "draining");
  api.server->GetHealthCheckService()->Shutdown();
  if (probes.server != nullptr) probes.server->GetHealthCheckService()->Shutdown();
  absl::SleepFor(absl::Seconds(flags.drain_delay_seconds));
  backend.draining = true;
  close.Notify();
  Drain(*api.server, service, absl::Seconds(flags.drain_timeout_seconds), closed);
  if (probes.server != nullptr) probes.server->Shutdown(std::chrono::system_clock::now());
  Log(LogLevel::kInfo, "stopped");
  return absl::OkStatus();
}

absl::Status CheckHealth(const Flags& flags) {
  const bool own_port = !flags.health_listen.empty();
  IRD_ASSIGN_OR_RETURN(const Address address,
                       own_port ? Address::Parse(flags.health_listen, "--health-listen")
                                : Address::Parse(flags.listen, "--listen"));
  std::shared_ptr<grpc::ChannelCredentials> transport = grpc::InsecureChannelCredentials();
  const CredentialSources& sources = flags.credentials;
  if (!own_port && !(sources.folder.empty() && sources.certificate_file.empty())) {
    // The probe sends no secret, and the certificate need not name this machine's own address.
    namespace tls = grpc::experimental;
    tls::TlsChannelCredentialsOptions options;
    options.set_verify_server_certs(false);
    options.set_check_call_host(false);
    options.set_certificate_verifier(std::make_shared<tls::NoOpCertificateVerifier>());
    transport = tls::TlsCredentials(options);
  }
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const std::string target = address.Local().ToString();
  grpc::health::v1::Health::Stub health(grpc::CreateCustomChannel(target, transport, arguments));

  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + absl::Seconds(3)));
  grpc::health::v1::HealthCheckResponse response;
  const grpc::Status status = health.Check(&context, {}, &response);
  if (status.ok() && response.status() == response.SERVING) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat(target, " is not serving", status.ok() ? "" : ": ", status.error_message()));
}

}  // namespace ird::server
