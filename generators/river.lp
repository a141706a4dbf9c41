% A river crossing seen from above, declared as assets and rules. Only fordable tiles can be stepped on.
#const width = 10.
#const height = 24.
#const trees = -2. % tunable -5..1
#const fords = -1. % tunable -4..1

build(upward).
movement(walking).

asset(meadow; tree; water; log; stone).

glyph(meadow,"."). colour(meadow,"#a5cf7c").
glyph(tree,"T"). colour(tree,"#2f6b45").
glyph(water,"~"). colour(water,"#5b9fd9").
glyph(log,"="). colour(log,"#96693f").
glyph(stone,"o"). colour(stone,"#c9cdd3").

has_property((meadow; log; stone),fordable).
has_property((meadow; tree),land).
has_property(water,dangerous).
has_property(A,passable) :- has_property(A,fordable).

compatible(meadow,(meadow; tree),right).
compatible(tree,meadow,right).
compatible(water,(water; log; stone),right).
compatible(log,(water; log),right).
compatible(stone,water,right).

compatible(meadow,(meadow; tree; water; log; stone),above).
compatible(tree,(meadow; water),above).
compatible(water,(meadow; tree; water; log),above).
compatible(log,(meadow; water; stone),above).
compatible(stone,(meadow; log),above).

requires(first,fordable).
requires(first,land).
requires(last,land).

at_most(tree,3).
at_most(log,4).
at_most(stone,2).

preference(tree,trees).
preference(log,fords-1).
preference(stone,fords).
preference(log,log,right,2).
