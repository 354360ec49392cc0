#include "ot/io/output.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>
#include <random>

#include "io/input.hpp"

namespace ot::io {
namespace {

namespace fs = std::filesystem;

// The temporary files, for a signal handler on any thread to walk. Nodes are reused and never
// freed, and a name belongs to whoever takes it out of its node.
struct Pending {
  std::atomic<char*> name;
  Pending* next;
  std::atomic<char*> removed;  // A handler cannot free the name, so it stays reachable here.
};
std::atomic<Pending*> pending_list;
char taken_by_handler;  // Its address keeps an emptied node from being reused.

std::atomic<char*>* add_pending(const fs::path& path) {
  char* name = strdup(path.c_str());
  if (name == nullptr) throw std::bad_alloc();
  for (Pending* node = pending_list; node != nullptr; node = node->next) {
    char* vacant = nullptr;
    if (node->name.compare_exchange_strong(vacant, name)) return &node->name;
  }
  auto* node = new Pending{name, pending_list};
  while (!pending_list.compare_exchange_weak(node->next, node)) continue;
  return &node->name;
}

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  fail("{}: cannot write: {}", path.string(), describe(error));
}

// Where the bytes go: an absolute path that is not a link, though it need not exist yet.
fs::path resolve(const fs::path& path) {
  if (path.empty()) fail("the name of the output file is empty");
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; fs::is_symlink(target, error); ++links) {
    if (links == 40) cannot_write(path, ELOOP);
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

}  // namespace

OutputFile::OutputFile(fs::path path, std::string_view suffix)
    : path_(std::move(path)), target_(resolve(path_)) {
  check_output(path_);
  std::random_device random;
  temporary_ =
      target_.parent_path() / fmt::format(".ot-{:08x}{:08x}{}", random(), random(), suffix);
  pending_ = add_pending(temporary_);
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    const int error = errno;
    discard();
    cannot_write(path_, error);
  }
}

OutputFile::~OutputFile() {
  discard();
}

void OutputFile::discard() noexcept {
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
  if (pending_ == nullptr) return;
  ::unlink(temporary_.c_str());
  char* name = std::exchange(pending_, nullptr)->exchange(nullptr);
  if (name != &taken_by_handler) std::free(name);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (const int error = errno; error != EINTR) {
      discard();
      cannot_write(path_, error);
    }
  }
}

void OutputFile::close() {
  if (descriptor_ < 0 || ::close(std::exchange(descriptor_, -1)) == 0) return;
  const int error = errno;
  discard();
  cannot_write(path_, error);
}

void OutputFile::commit() {
  close();
  if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) {
    ::chmod(temporary_.c_str(), old.st_mode & 0777);
  }
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) cannot_write(path_, errno);
  discard();
}

ScratchFile::ScratchFile(std::string_view extension)
    : file_(fs::temp_directory_path() / "ot-scratch", extension) {
  file_.close();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

std::string extension(const fs::path& path) {
  std::string text = path.extension();
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return text;
}

NewFolders::~NewFolders() {
  std::error_code not_empty;
  for (const fs::path& folder : created_) fs::remove(folder, not_empty);
}

void NewFolders::create(const fs::path& path) {
  fs::path folder;
  for (const fs::path& part : path) {
    std::error_code error;
    folder /= part;
    if (fs::create_directory(folder, error)) created_.push_front(folder);
    if (error) fail("cannot create the folder {}: {}", folder.string(), error.message());
  }
}

void check_extension(const fs::path& path, std::span<const std::string> allowed) {
  if (std::ranges::count(allowed, extension(path)) > 0) return;
  std::string choices = fmt::to_string(fmt::join(allowed, ", "));
  if (allowed.size() > 1) choices.replace(choices.rfind(", "), 1, " or");
  fail("{}: the name must end in {}", path.string(), choices);
}

void check_output(const fs::path& path, std::span<const fs::path> inputs) {
  const fs::path target = resolve(path);
  const fs::path folder = target.parent_path();
  std::error_code error;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(path, input, error)) {
      fail("{}: would replace the input {}; choose another name", path.string(), input.string());
    }
  }
  const fs::file_status status = fs::status(path, error);
  if (error == std::errc::filename_too_long) cannot_write(path, error.value());
  if (fs::is_directory(status)) fail("{}: is a folder, not a file", path.string());
  if (fs::is_other(status)) fail("{}: is a device or pipe, not a file", path.string());
  if (!fs::is_directory(folder, error)) {
    fail("{}: the folder {} does not exist", path.string(), folder.string());
  }
  if (::access(folder.c_str(), W_OK | X_OK) != 0) cannot_write(path, errno);
  if (fs::exists(status) && ::access(target.c_str(), W_OK) != 0) cannot_write(path, errno);
}

void remove_pending_outputs() noexcept {
  const int saved = errno;
  for (Pending* node = pending_list; node != nullptr; node = node->next) {
    char* name = node->name;
    if (name == nullptr || name == &taken_by_handler) continue;
    if (!node->name.compare_exchange_strong(name, &taken_by_handler)) continue;
    ::unlink(name);
    node->removed = name;
  }
  errno = saved;
}

}  // namespace ot::io
