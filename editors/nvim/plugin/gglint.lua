if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('gglint needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

local function detect(path, buffer)
  return require('gglint.filetype').detect(path, buffer)
end

-- These are patterns, not extensions, so that Neovim's own detection goes on if `detect` declines.
local patterns = {}
for _, name in ipairs({ '.*%.prm', '.*%.inc', '.*%.mac', 'globals' }) do
  local any_case = name:gsub('%a', function(letter)
    return '[' .. letter .. letter:upper() .. ']'
  end)
  patterns[any_case] = detect
  patterns[any_case .. '%.[jJ]2'] = detect
end
vim.filetype.add({ pattern = patterns })
