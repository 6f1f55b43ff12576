// Why a remoting connection ended or never began, in words.
#pragma once

#include "base/error.h"

#include <stdint.h>

// Sets the cause and its remedy. The code is ERROR_DEVICE where trying again as things are cannot help, and
// else ERROR_UNAVAILABLE.
void xr_remoting_explain(int32_t reason, Error *out_error);
