#include "client/formats/image.h"

#include <magick/api.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

#include "absl/base/call_once.h"
#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace ird::formats {
namespace {

// GraphicsMagick's name for the format, or "".
absl::string_view CoderFor(absl::string_view bytes) {
  if (absl::StartsWith(bytes, "\x89PNG\r\n\x1a\n")) return "PNG";
  if (absl::StartsWith(bytes, "BM") && absl::StrContains(bytes.substr(0, 18), '\0')) return "BMP";
  bytes = WithoutByteOrderMark(bytes);
  const bool netpbm = bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6' &&
                      (absl::ascii_isspace(bytes[2]) || bytes[2] == '#');
  return netpbm ? "PNM" : "";
}

// Replaces the comments in a Netpbm header with spaces. GraphicsMagick complains on standard error
// about a header with several comments.
std::string WithBlankComments(absl::string_view image) {
  std::string bytes(image);
  const int words = bytes[1] == '1' || bytes[1] == '4' ? 3 : 4;  // A bitmap has no maxval.
  size_t at = 0;
  for (int seen = 0; seen < words && at < bytes.size();) {
    const bool comment = bytes[at] == '#';
    const size_t end =
        std::min(bytes.find_first_of(comment ? "\r\n" : "# \t\r\n", at), bytes.size());
    if (comment) std::fill(&bytes[at], &bytes[end], ' ');
    if (!comment && end > at) ++seen;
    at = std::max(end, at + 1);
  }
  return bytes;
}

// GraphicsMagick has a hundred formats, some of which run programs or fetch URLs, and one format
// may embed another. So all but PNG, BMP and PNM are unregistered.
void StartLibrary() {
  ExceptionInfo exception;
  GetExceptionInfo(&exception);
  InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, &exception);
  MagickInfo** coders = GetMagickInfoArray(&exception);
  for (MagickInfo** coder = coders; coder != nullptr && *coder != nullptr; ++coder) {
    const std::string name = (*coder)->name;
    if (name != "PNG" && name != "BMP" && name != "PNM") UnregisterMagickInfo(name.c_str());
  }
  MagickFree(static_cast<void*>(coders));
  DestroyExceptionInfo(&exception);
  SetMagickResourceLimit(PixelsResource, kMaxCells);
  SetMagickResourceLimit(WidthResource, 1 << 16);
  SetMagickResourceLimit(HeightResource, 1 << 16);
  SetMagickResourceLimit(MemoryResource, int64_t{1} << 30);
  SetMagickResourceLimit(DiskResource, 0);
  SetMagickResourceLimit(ThreadsResource, 1);
}

absl::Status Refusal(const std::filesystem::path& file, const ExceptionInfo& exception) {
  const std::string reason =
      Printable(exception.reason == nullptr ? "no pixels" : exception.reason);
  if (absl::StrContains(reason, "limit exceeded")) {
    return Invalid(Place(file), "an image may have at most ", kMaxCells,
                   " pixels, and 65536 a side");
  }
  return Invalid(Place(file), "the image is truncated or damaged: ", reason);
}

}  // namespace

bool IsImage(absl::string_view bytes) { return !CoderFor(bytes).empty(); }

absl::StatusOr<GreyImage> DecodeImage(const std::filesystem::path& file, absl::string_view bytes) {
  const std::string coder(CoderFor(bytes));
  if (coder.empty()) return Invalid(Place(file), "not a PGM, PPM, PBM, PNG or BMP image");
  const std::string netpbm = coder == "PNM" ? WithBlankComments(WithoutByteOrderMark(bytes)) : "";
  if (coder == "PNM") bytes = netpbm;
  if (coder == "PNM" && bytes[1] <= '3' && absl::ascii_isdigit(bytes.back())) {
    return Invalid(Place(file),
                   "the image is truncated, or lacks the newline after its last number");
  }
  static absl::once_flag started;
  absl::call_once(started, StartLibrary);

  ExceptionInfo exception;
  GetExceptionInfo(&exception);
  const absl::Cleanup destroy_exception = [&exception] { DestroyExceptionInfo(&exception); };
  const std::unique_ptr<ImageInfo, void (*)(ImageInfo*)> info(CloneImageInfo(nullptr),
                                                              DestroyImageInfo);
  // The user's file name is never passed on: the library would read a format and options out of it.
  coder.copy(info->magick, coder.size());
  (coder + ":map").copy(info->filename, MaxTextExtent - 1);
  info->subrange = 1;  // The first frame alone.
  const std::unique_ptr<Image, void (*)(Image*)> image(
      BlobToImage(info.get(), bytes.data(), bytes.size(), &exception), DestroyImageList);
  if (image == nullptr || exception.severity >= ErrorException) return Refusal(file, exception);

  GreyImage result{static_cast<int>(image->columns), static_cast<int>(image->rows)};
  const auto channel = [&](const char* name, std::vector<uint8_t>& values) {
    values.resize(image->columns * image->rows * std::strlen(name));
    return DispatchImage(image.get(), 0, 0, image->columns, image->rows, name, CharPixel,
                         values.data(), &exception) == MagickPass;
  };
  if (IsGrayImage(image.get(), &exception) == MagickFalse) {
    constexpr int kFaintestTint = 16;  // Of 255: a wash of 6% on white.
    std::vector<uint8_t> rgb;
    if (!channel("RGB", rgb)) return Refusal(file, exception);
    for (size_t i = 0; i < rgb.size(); i += 3) {
      const auto [least, most] = std::minmax({rgb[i], rgb[i + 1], rgb[i + 2]});
      result.coloured.push_back(most - least >= kFaintestTint);
    }
  }
  if ((image->matte != 0 && !channel("A", result.alpha)) ||
      SetImageType(image.get(), GrayscaleType) != MagickPass || !channel("I", result.grey)) {
    return Refusal(file, exception);
  }
  return result;
}

}  // namespace ird::formats
