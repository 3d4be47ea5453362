#include <msd/base.h>

const char *msd_version(void)
{
    return PACKAGE_VERSION;
}
