#include "server/admission/memory.h"

#include "absl/strings/str_cat.h"

namespace ird::server {

void Reservation::Release::operator()(MemoryBudget* budget) const { budget->reserved_ -= bytes; }

absl::Status MemoryBudget::TooLarge(int64_t bytes) const {
  return absl::ResourceExhaustedError(
      absl::StrCat("the request needs about ", (bytes >> 20) + 1, " MiB, and the server has ",
                   limit_ >> 20, " MiB in all; make it smaller, or raise the server's --memory"));
}

absl::StatusOr<Reservation> MemoryBudget::Reserve(int64_t bytes) {
  if (bytes > limit_) return TooLarge(bytes);
  int64_t before = reserved_;
  do {
    if (before + bytes > limit_) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the server is short of memory: the request needs ", (bytes >> 20) + 1,
                       " MiB more, and ", before >> 20, " of ", limit_ >> 20,
                       " MiB are in use; try again later, or raise the server's --memory"));
    }
  } while (!reserved_.compare_exchange_weak(before, before + bytes));
  return Reservation(this, bytes);
}

}  // namespace ird::server
