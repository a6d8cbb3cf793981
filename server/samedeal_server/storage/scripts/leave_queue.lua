-- uses: caller

leave_queue(me)
return {}
