/* What the analysis and the routes that hand out strips have in common. */
#pragma once

#define STRIP_OPTIONS                                                                           \
    {"count", OPTION_INTEGER, "How many strips to make.", "1", 1, 1000},                        \
        {"after", OPTION_OBJECT, "Go on from here: the \"after\" of the last answer."},         \
    {                                                                                           \
        "debug", OPTION_FLAG, "Add each strip's facts and answer, and how many answers it had." \
    }
