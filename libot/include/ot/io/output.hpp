#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace ot::io {

/// A file that appears whole or not at all. Bytes go to a hidden sibling that `commit` renames and
/// the destructor otherwise removes. A file that it replaces keeps its permissions, and a symbolic
/// link is followed. Every failure, a full disk included, throws InputError naming the file.
class OutputFile {
 public:
  /// The sibling's name ends in `suffix`.
  explicit OutputFile(std::filesystem::path path, std::string_view suffix = ".tmp");
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Appends. There is no buffer, so prefer large pieces.
  void write(std::string_view bytes);
  /// Ends writing and frees the descriptor, so that any number of files can wait for `commit`.
  void close();
  void commit();

  /// The sibling, for another program to fill in place of `write`.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  void discard() noexcept;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  std::atomic<char*>* pending_ = nullptr;
};

/// An empty file in the temporary folder, for another program to read or replace. It is removed on
/// destruction, and by `remove_pending_outputs`.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view extension);

  [[nodiscard]] const std::filesystem::path& path() const { return file_.temporary(); }

 private:
  OutputFile file_;
};

/// Creates folders and their parents, and on destruction removes those that stayed empty.
class NewFolders {
 public:
  NewFolders() = default;
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders();

  void create(const std::filesystem::path& path);

 private:
  std::deque<std::filesystem::path> created_;
};

/// Writes a whole file through an OutputFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The extension in lower case, with its dot; empty if there is none.
std::string extension(const std::filesystem::path& path);

/// Throws InputError, listing them, unless the extension is one of `allowed`.
void check_extension(const std::filesystem::path& path, std::span<const std::string> allowed);

/// For use before a long computation. Throws InputError if `path` is one of `inputs` under any
/// name, is a folder, device or read-only file, or lies in a missing or unwritable folder.
void check_output(const std::filesystem::path& path,
                  std::span<const std::filesystem::path> inputs = {});

/// Removes the temporary file of every OutputFile that is not yet committed. Async-signal-safe:
/// call it from the handler of a signal that ends the program.
void remove_pending_outputs() noexcept;

}  // namespace ot::io
