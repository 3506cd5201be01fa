#pragma once

namespace windowcli {

// Sets up what a whole process shares, runs the command line, and returns the exit status.
int run_process(int argc, char** argv);

}  // namespace windowcli
