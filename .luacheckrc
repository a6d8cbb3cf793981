-- The server's Lua runs in Redis, inside the frame that storage/scripts.py puts around it.
std = 'lua51'
read_globals = {'redis', 'cjson', 'THIS_NODE'}
include_files = {'server/**/*.lua'}
