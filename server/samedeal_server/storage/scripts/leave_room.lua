-- uses: caller

if call('HEXISTS', player_key(me), 'room') == 1 then withdraw_rematch(me) end
leave_room(me)
return {}
