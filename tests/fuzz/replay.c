/* Runs a fuzz target on each file named, with no fuzzer. */
#include "fuzz.h"

int main(int argc, char **argv)
{
    static uint8_t data[1 << 16];
    for (int i = 1; i < argc; i++) {
        FILE *stream = fopen(argv[i], "rb");
        if (!stream)
            return EXIT_FAILURE;
        size_t size = fread(data, 1, sizeof data, stream);
        (void)fclose(stream);
        LLVMFuzzerTestOneInput(data, size);
    }
    return EXIT_SUCCESS;
}
