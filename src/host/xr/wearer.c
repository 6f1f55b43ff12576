#include "host/xr/wearer.h"

bool xr_wearer_has_arrived(Wearer *wearer, bool ready) {
    bool worn = ready && wearer->present;
    bool arrived = wearer->had_frame && ((ready && !wearer->was_ready) || (worn && !wearer->was_worn));
    wearer->had_frame = true;
    wearer->was_ready |= ready;
    wearer->was_worn |= worn;
    return arrived;
}
