// Profiles for tests, made without a file.
#pragma once

#include "flamewalk/profile.h"
#include "support/random.h"

// From lines of "outer;inner MICROSECONDS". A function NAME is in "NAME.js", at line 7.
Profile sample_profile(const char *folded);
// Bushy, with a few deep towers and weights over several orders of magnitude.
Profile random_profile(Random *random, uint32_t node_count);
// As sample_profile, but each number is that many samples of a millisecond.
Profile counted_profile(const char *folded);
