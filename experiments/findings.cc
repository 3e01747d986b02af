#include "experiments/findings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "client/cli/shell/output.h"
#include "google/protobuf/struct.pb.h"

namespace ird::cli {
namespace {

constexpr std::array kSuffixes = {"", "_low", "_high"};

std::array<double, 3> Parts(const pictures::Estimate& estimate) {
  return {estimate.value, estimate.low, estimate.high};
}

std::string Describe(const pictures::Estimate& estimate, Measure::Unit unit, bool interval) {
  if (std::isnan(estimate.value)) return "-";
  const auto format = [&](double value) {
    return unit == Measure::Unit::kShare ? absl::StrFormat("%.1f%%", 100 * value)
                                         : absl::StrFormat("%.3g", value);
  };
  if (!interval || format(estimate.low) == format(estimate.high)) return format(estimate.value);
  return absl::StrCat(format(estimate.value), " [", format(estimate.low), ", ",
                      format(estimate.high), "]");
}

void PrintAsTable(const Findings& findings) {
  std::vector<std::vector<std::string>> table = {findings.label_names};
  for (const Measure& measure : findings.measures) {
    table[0].push_back(absl::StrReplaceAll(measure.name, {{"_", " "}}));
  }
  for (const Findings::Row& row : findings.rows) {
    std::vector<std::string>& cells = table.emplace_back(row.labels);
    for (size_t i = 0; i < row.estimates.size(); ++i) {
      cells.push_back(
          Describe(row.estimates[i], findings.measures[i].unit, findings.intervals_in_table));
    }
  }
  PrintTable(table);
  Say("\n", Wrap(findings.caption));
}

absl::Status PrintAsJson(const Findings& findings) {
  google::protobuf::Struct all;
  auto& rows = *(*all.mutable_fields())["rows"].mutable_list_value();
  for (const Findings::Row& row : findings.rows) {
    auto& fields = *rows.add_values()->mutable_struct_value()->mutable_fields();
    for (size_t i = 0; i < row.labels.size(); ++i) {
      fields[findings.label_names[i]].set_string_value(row.labels[i]);
    }
    for (size_t i = 0; i < row.estimates.size(); ++i) {
      for (size_t part = 0; part < kSuffixes.size() && !std::isnan(row.estimates[i].value);
           ++part) {
        fields[findings.measures[i].name + kSuffixes[part]].set_number_value(
            Parts(row.estimates[i])[part]);
      }
    }
  }
  return PrintJson(all);
}

absl::Status WriteCsv(const Findings& findings, const std::string& path) {
  CsvFile file(path);
  std::vector<std::string> cells = findings.label_names;
  for (const Measure& measure : findings.measures) {
    for (const char* suffix : kSuffixes) cells.push_back(measure.name + suffix);
  }
  file.Write(cells);
  for (const Findings::Row& row : findings.rows) {
    cells = row.labels;
    for (const pictures::Estimate& estimate : row.estimates) {
      for (const double part : Parts(estimate))
        cells.push_back(std::isnan(part) ? "" : Exact(part));
    }
    file.Write(cells);
  }
  return file.Close();
}

}  // namespace

pictures::Chart Findings::ChartOf(int measure, int along, int series) const {
  pictures::Chart chart = {.percent = measures[measure].unit == Measure::Unit::kShare};
  for (const Row& row : rows) {
    if (!std::isnan(row.estimates[measure].value) &&
        !std::ranges::count(chart.categories, row.labels[along])) {
      chart.categories.push_back(row.labels[along]);
    }
  }
  for (const Row& row : rows) {
    if (std::isnan(row.estimates[measure].value)) continue;
    auto line = std::ranges::find(chart.series, row.labels[series], &pictures::Series::label);
    if (line == chart.series.end()) {
      line = chart.series.insert(
          line, {row.labels[series], std::vector(chart.categories.size(), kNoEstimate)});
    }
    const auto category = std::ranges::find(chart.categories, row.labels[along]);
    pictures::Estimate& point = line->points[category - chart.categories.begin()];
    point = row.estimates[measure];
    if (!chart.percent)
      point.value = std::round(100 * point.value) / 100;  // Longer labels collide.
  }
  return chart;
}

void Publisher::Declare(Flags& flags, const std::string& experiment) {
  csv_ = experiment + ".csv";
  picture_ = experiment + ".png";
  flags.Add("--csv FILE", &csv_, "Where the results go. Default: " + csv_);
  AddPictureFlag(flags, "--picture", &picture_, "Where the chart goes. Default: " + picture_);
}

absl::Status Publisher::Publish(const Findings& findings, const Session& session) const {
  // Standard output comes first, so that a file that cannot be written loses no result.
  if (session.json()) {
    IRD_RETURN_IF_ERROR(PrintAsJson(findings));
  } else {
    PrintAsTable(findings);
  }
  IRD_RETURN_IF_ERROR(WriteCsv(findings, csv_));
  IRD_RETURN_IF_ERROR(pictures::SaveCharts(picture_, findings.charts));
  Note("Wrote ", csv_, " and ", picture_, ".");
  return absl::OkStatus();
}

}  // namespace ird::cli
