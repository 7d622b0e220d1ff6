/* What a game needs of the referee beyond the public calls. */
#ifndef CANDY_ANGEL_REFEREE_H
#define CANDY_ANGEL_REFEREE_H

#include "angel/board.h"
#include "base/error.h"

const angel_board *candy_referee_board(const candy_referee *referee);

candy_status candy_angel_check_power(uint32_t power, candy_error *error);
candy_status candy_angel_check_square(candy_square square, candy_error *error);

#endif
