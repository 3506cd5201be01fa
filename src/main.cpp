#include "cli/process.h"

int main(int argc, char** argv) { return windowcli::run_process(argc, argv); }
