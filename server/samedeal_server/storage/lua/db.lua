-- Reading and writing Redis values.
--
-- The file that owns a kind of key lists it at its top. A key's kind comes first and its ids last,
-- so that no text from a client can name a key of another kind. In a hash, a boolean is '1' or
-- absent, and a list is its words with spaces between them.

local db = {call = redis.call}

-- The named fields of a hash, as a table without the absent ones.
function db.get(key, ...)
  local names, values, fields = {...}, redis.call('HMGET', key, ...), {}
  for i = 1, #names do
    if values[i] then fields[names[i]] = values[i] end
  end
  return fields
end

-- Set a hash's fields, skipping those that are false. Numbers go in as text made here, since some
-- Redis versions would write them with an exponent.
function db.put(key, fields)
  local flat = {}
  for name, value in pairs(fields) do
    if value then
      flat[#flat + 1] = name
      flat[#flat + 1] = value == true and '1' or tostring(value)
    end
  end
  redis.call('HSET', key, unpack(flat))
end

-- A reply of names and values in turn, as a table.
function db.as_table(flat)
  local fields = {}
  for i = 1, #flat, 2 do fields[flat[i]] = flat[i + 1] end
  return fields
end

function db.words(text)
  local list = {}
  for word in (text or ''):gmatch('%S+') do list[#list + 1] = word end
  return list
end

function db.has_word(text, word)
  if not text or text == word then return text == word end
  return (' ' .. text .. ' '):find(' ' .. word .. ' ', 1, true) ~= nil
end

function db.words_without(text, unwanted)
  local list = {}
  for _, word in ipairs(db.words(text)) do
    if word ~= unwanted then list[#list + 1] = word end
  end
  return list
end

return db
