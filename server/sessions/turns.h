/* A map's turns. Edits that come during a turn cut it short, and all of them are answered by one new turn. */
#pragma once

#include "sessions/map_session.h"

/* Evolves until the turn ends or another is asked for, and gives whether one is. One thread at a time may call it. */
bool turns_take_next(map_session *session, const services *services);
