/* Turns seconds into whole units of time. */
#include "base/duration.h"

bosk_time bosk_duration(double seconds) {
    double time = seconds * (double)BOSK_SECOND;
    if (!(time > 0))
        return 0;
    return time < (double)LONGEST_TIME ? (bosk_time)(time + 0.5) : LONGEST_TIME;
}
