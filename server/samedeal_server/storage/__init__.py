"""All that knows Redis. The features bring their own Lua, and reach it through `Store`."""
