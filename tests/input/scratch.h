#ifndef CANDY_TESTS_INPUT_SCRATCH_H
#define CANDY_TESTS_INPUT_SCRATCH_H

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

/* A folder that lasts as long as the test. */
class Scratch {
  public:
    Scratch() : folder(std::filesystem::temp_directory_path() / "candy-XXXXXX") {
        if (!mkdtemp(folder.data())) std::abort();
    }
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }
    std::string path(const std::string &name) const { return folder + "/" + name; }
    std::string write(const std::string &name, const std::string &bytes) const {
        std::ofstream(path(name), std::ios::binary) << bytes;
        return path(name);
    }

  private:
    std::string folder;
};

#endif
