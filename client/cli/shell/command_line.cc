// The one file that includes CLI11: it also holds the parts of Flags that need it.
#include "client/cli/shell/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "client/cli/shell/output.h"

namespace ird::cli {
namespace {

constexpr int kHelpIndent = 30;
constexpr int kHelpWidth = 100;

constexpr char kIntroduction[] =
    "Inverse Reward Design: infer what a reward's designer meant, and plan warily on new ground.";
constexpr char kFirstSteps[] =
    "Start with `ird demo`, which needs no server. `ird COMMAND --help` describes a command.";

const std::map<std::string, std::string>& GroupSummaries() {
  static const std::map<std::string, std::string> summaries = {
      {"deployment", "Say what a fleet works under, and change it while it runs"},
      {"experiment", "Reproduce published experiments"},
      {"mdp", "Store, show, list and delete worlds"},
      {"posterior", "Infer and inspect posteriors: what the designer may have meant"},
      {"proxy", "Store, show, list and delete proxy rewards: what the designer wrote"},
      {"zone", "Close or mark a part of a deployment's map for a time"},
  };
  return summaries;
}

std::string Wrapped(const std::string& help) { return Wrap(help, kHelpWidth - kHelpIndent); }

std::string Tidied(const std::string& help) {
  return absl::StrReplaceAll(absl::StripTrailingAsciiWhitespace(help), {{"\n\n\n", "\n\n"}});
}

// Shows an option as its name and placeholder, without CLI11's notes on types and relations.
class PlainFormatter : public CLI::Formatter {
 public:
  PlainFormatter() {
    column_width(kHelpIndent);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional()) return "";
    const std::string placeholder = option->get_type_name();
    return absl::StrCat(placeholder.empty() ? "" : " ", placeholder,
                        option->get_required() ? " (required)" : "");
  }
};

// Adds the subcommand for `entry`, and its group ("mdp" for "mdp create") if that is new.
CLI::App* AddCommand(CLI::App& root, const CommandEntry& entry) {
  const std::vector<std::string> words = absl::StrSplit(entry.path, ' ');
  CLI::App* parent = &root;
  if (words.size() > 1) {
    const auto groups =
        root.get_subcommands([&](CLI::App* app) { return app->get_name() == words.front(); });
    parent = groups.empty() ? root.add_subcommand(words.front(), GroupSummaries().at(words.front()))
                            : groups.front();
    if (groups.empty()) parent->footer("");
  }
  return parent->add_subcommand(words.back(), entry.summary)->footer("");
}

// The innermost command named so far, and the words that lead to it.
std::pair<CLI::App*, std::string> Innermost(CLI::App& root) {
  CLI::App* app = &root;
  std::string path = root.get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    absl::StrAppend(&path, " ", app->get_name());
  }
  return {app, path};
}

}  // namespace

std::vector<CommandEntry>& Commands() {
  static std::vector<CommandEntry> commands;
  return commands;
}

Flag Flag::Required() const { return Flag(option_->required()); }

Flag Flag::Excludes(Flag other) const { return Flag(option_->excludes(other.option_)); }

Flag Flag::Needs(Flag other) const { return Flag(option_->needs(other.option_)); }

void Flags::Examples(const std::vector<std::string>& commands) {
  app_->footer(absl::StrCat("Examples:\n  ", absl::StrJoin(commands, "\n  ")));
}

Flag Flags::Parse(const std::string& usage, const std::string& help, Parser parse) {
  absl::string_view words = usage;
  const bool repeated = absl::ConsumeSuffix(&words, "...");
  const std::pair<std::string, std::string> parts = absl::StrSplit(words, absl::MaxSplits(' ', 1));
  const auto callback = [name = parts.first, repeated,
                         parse = std::move(parse)](const CLI::results_t& all) {
    if (all.size() > 1 && !repeated) throw CLI::ValidationError(name, "is given more than once");
    for (const std::string& text : all) {
      const absl::Status status = parse(text);
      if (!status.ok()) throw CLI::ValidationError(name, std::string(status.message()));
    }
    return true;
  };
  CLI::Option* option = app_->add_option(parts.first, callback, Wrapped(help));
  option->type_name(parts.second)->group(heading_);
  option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (repeated && option->get_positional()) option->expected(1, -1)->allow_extra_args();
  return Flag(option);
}

Flag Flags::Add(const std::string& usage, bool* on, const std::string& help) {
  const auto set = [on] { *on = true; };
  return Flag(
      app_->add_flag_callback(usage, set, Wrapped(help))->disable_flag_override()->group(heading_));
}

Flag Flags::ChooseIndex(const std::string& name, const std::string& help,
                        const std::vector<std::string>& words,
                        const std::function<void(int)>& choose) {
  const auto parse = [words, choose](const std::string& text) {
    const std::string word = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{"_", "-"}});
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat("\"", text, "\" is not one of ", absl::StrJoin(words, ", ")));
    }
    choose(found - words.begin());
    return absl::OkStatus();
  };
  return Parse(absl::StrCat(name, " ", absl::StrJoin(words, "|")), help, parse);
}

std::variant<Command*, ExitCode> ParseCommandLine(int argc, char** argv, Session& session) {
  CLI::App root(kIntroduction, "ird");
  root.formatter(std::make_shared<PlainFormatter>());
  root.group("Commands")->require_subcommand(0, 1);
  root.set_help_flag("-h,--help", "Show this help");
  root.set_version_flag("--version", "ird " IRD_VERSION, "Show the version");
  root.footer(absl::StrCat(kFirstSteps, "\n\n", kExitCodeHelp));

  Flags before_the_command(&root);
  session.Declare(before_the_command);

  std::ranges::sort(Commands(), {}, &CommandEntry::path);
  std::map<const CLI::App*, Command*> commands;
  for (const CommandEntry& entry : Commands()) {
    CLI::App* app = AddCommand(root, entry);
    commands[app] = entry.command.get();
    Flags flags(app);
    entry.command->Declare(flags);
    if (entry.uses == Uses::kServer) session.Declare(flags);
  }

  try {
    root.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    const auto [app, path] = Innermost(root);
    Say(Tidied(app->help(app == &root ? "" : path.substr(0, path.rfind(' ')))));
    return kSuccess;
  } catch (const CLI::CallForVersion& version) {
    Say(version.what());
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    Note("ird: ", error.what(), "\nSee `", Innermost(root).second, " --help`.");
    return kBadInput;
  }

  const CLI::App* chosen = Innermost(root).first;
  if (commands.contains(chosen)) return commands[chosen];
  Note(Tidied(root.help()));
  return kBadInput;
}

}  // namespace ird::cli
