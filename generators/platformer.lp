% A platformer, declared as assets and rules. The solver makes it a column at a time.
#const width = 60.
#const height = 10.
#const coins = -1.     % tunable -4..2
#const hazards = -1.   % tunable -4..2
#const smoothness = 2. % tunable 0..5

asset(air; dirt; grass; water; platform; coin; spikes; flower).

glyph(air,"."). colour(air,"#d6ecf7").
glyph(dirt,"#"). colour(dirt,"#8a6244").
glyph(grass,"="). colour(grass,"#5fa84e").
glyph(water,"~"). colour(water,"#3f86c9").
glyph(platform,"-"). colour(platform,"#c98f4e").
glyph(coin,"o"). colour(coin,"#f2c230").
glyph(spikes,"^"). colour(spikes,"#c4404f").
glyph(flower,"*"). colour(flower,"#e9a0cb").

has_property((air; coin; flower; spikes; water),passable).
has_property((dirt; grass; platform),ground).
has_property((spikes; water),dangerous).
has_property((dirt; grass; water),terrain).
has_property((air; coin),sky).

compatible(air,(air; platform),above).
compatible(dirt,(dirt; grass),above).
compatible(grass,(air; coin; spikes; flower),above).
compatible(platform,(air; coin),above).
compatible((water; coin; spikes; flower),air,above).

compatible(air,(air; grass; platform; coin; spikes; flower),right).
compatible(dirt,(dirt; grass; water),right).
compatible(grass,(air; dirt; grass; water; coin; flower),right).
compatible(water,(dirt; grass; water),right).
compatible(platform,(air; platform),right).
compatible(coin,(air; grass; coin),right).
compatible(spikes,(air; spikes),right).
compatible(flower,(air; grass),right).

requires(lane(1),terrain).
requires(lane(height),sky).

at_most(dirt,4).
at_most(platform,1).
at_most(coin,1).

variation(0,50).
movement(jumping).
jump(2,3).

preference(coin,coins).
preference(spikes,hazards).
preference(water,hazards).
preference(platform,-5).
preference(flower,-2).
preference(grass,grass,right,smoothness).
preference(water,water,right,3).
preference(platform,platform,right,6).
