// A profile with times, for tests.
#pragma once

#include "flamewalk/profile.h"

// Four seconds of one sample a millisecond, all under "main". The first second is all "warm". From then on
// every tenth sample is "tidy", and the rest are "serve".
Profile phased_profile(void);
