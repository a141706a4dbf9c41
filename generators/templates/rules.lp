% Assets, and which may stand beside which. The default knowledge base does the rest.
#const width = 40.
#const height = 8.
#const coins = -2. % tunable -5..2

asset(air; rock; coin).

glyph(air,"."). colour(air,"#d6ecf7").
glyph(rock,"#"). colour(rock,"#6b6f80").
glyph(coin,"o"). colour(coin,"#f2c230").

has_property((air; coin),passable).
has_property(rock,ground).

compatible(air,(air; rock; coin),right).
compatible(rock,(air; rock; coin),right).
compatible(coin,(air; rock),right).
compatible(air,air,above).
compatible(rock,(air; rock; coin),above).
compatible(coin,air,above).

at_most(rock,4).
preference(coin,coins).
