-- Tells GoldenGate's files from other programs' `.prm`, `.inc` and `.mac` files.

local M = {}

local LINES_READ = 200

-- Lines that other programs' files do not have, as patterns over lower-case text.
local SIGNS = {
  '^extract%s+[%w_${]',
  '^replicat%s+[%w_${]',
  '^useridalias%s',
  '^userid%s.*password%s',
  '^exttrail%s',
  '^rmttrail%s',
  '^defsfile%s',
  '^ggschema%s',
  '^checkpointtable%s',
  '^purgeoldextracts%s',
  '^sourceistable',
  '^specialrun',
  '^n?o?handlecollisions',
  '^tableexclude%s',
  '^mapexclude%s',
  '^macro%s+#',
  '^map%s.*,%s*target%s',
  '^table%s+[%a"{$][^=]*%.[^=]*[;,]',
  '^%-%-%s*gglint:',
}

---@param line string
---@return boolean
local function is_sign(line)
  local text = vim.trim(line:sub(1, 200)):lower()
  return vim.iter(SIGNS):any(function(sign)
    return text:find(sign) ~= nil
  end)
end

---@param line string
---@return boolean
local function is_blank_or_comment(line)
  return not line:find('%S') or line:find('^%s*%-%-') ~= nil
end

---@param path string absolute
---@param buffer integer? absent or -1 where only the name is known
---@return string? filetype
function M.detect(path, buffer)
  local name = vim.fs.basename(path):gsub('%.[jJ]2$', '')
  local lower = path:lower()
  local has_text = buffer and buffer >= 0
  local lines = has_text and vim.api.nvim_buf_get_lines(buffer, 0, LINES_READ, false) or {}
  local is_ours = lower:find('/dirprm/', 1, true)
    or lower:find('/etc/conf/ogg/', 1, true)
    or name == 'GLOBALS'
    or name:lower() == 'mgr.prm'
    or vim.iter(lines):any(is_sign)
    or (name:lower():find('%.prm$') and vim.iter(lines):all(is_blank_or_comment))
  return is_ours and 'goldengate' or nil
end

return M
