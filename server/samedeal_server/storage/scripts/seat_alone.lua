-- uses: seating caller
-- Practice, a past daily, or a race against a ghost.

local refusal = busy(me)
if refusal then return refusal end
release(me)
return seat({me})
