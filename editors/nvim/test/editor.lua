-- Uses the plugin as a person would, by typing keys, in a copy of examples/.

local editors = vim.fs.normalize('~/gglint/editors')
local nvim = dofile(editors .. '/nvim/test/terminal.lua')
local eval, press, see, wait_for = nvim.eval, nvim.press, nvim.see, nvim.wait_for

local passed, failed, is_started = 0, 0, false

local function test(name, body)
  local ok, problem = pcall(body)
  passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
  io.stdout:write(ok and ('ok    %s\n'):format(name) or ('FAIL  %s\n  %s\n'):format(name, problem))
  if is_started and not ok then
    io.stdout:write((nvim.screen():gsub('\n~ *', '')), '\n')
    press('<C-C><C-\\><C-N>')
  end
  io.stdout:flush()
end

local function write(path, lines)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

local function test_file(name)
  return vim.fn.readfile(editors .. '/test-files/' .. name)
end

local function assert_has(text, part)
  assert(text:find(part, 1, true), ('No "%s" in:\n%s'):format(part, text))
end

local function lines()
  return eval('vim.fn.getline(1, "$")')
end

local function wait_for_text(pattern)
  return wait_for(pattern, function()
    return table.concat(lines(), '\n'):match(pattern)
  end)
end

local function wait_for_lines(expected)
  wait_for('the text', function()
    return vim.deep_equal(lines(), expected)
  end)
end

--- Waits until the current buffer has findings of the rules marked true, and none of the others.
local function wait_for_findings(rules)
  wait_for(vim.inspect(rules), function()
    local found = eval('vim.tbl_map(function(it) return it.code or "" end, vim.diagnostic.get(0))')
    return vim.iter(rules):all(function(rule, is_expected)
      assert(vim.list_contains(found, rule) == is_expected, vim.inspect(found))
      return true
    end)
  end)
end

local function is_attached()
  return eval('#vim.lsp.get_clients({ bufnr = 0, name = "gglint" })') == 1
end

local function edit(path)
  press((':silent edit %s<CR>'):format(path))
  wait_for('the server to attach', function()
    return vim.endswith(eval('vim.api.nvim_buf_get_name(0)'), path) and is_attached()
  end)
end

local function go_to(pattern)
  press(('gg0:call search("%s", "c")<CR>'):format(pattern))
end

local function hover(pattern)
  go_to(pattern)
  press('K')
  local window = wait_for('the hover', function()
    return eval('vim.b.lsp_floating_preview')
  end)
  local text = eval('vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(...), 0, -1, false)', window)
  press(':fclose<CR>')
  wait_for('the hover to close', function()
    return not eval('vim.b.lsp_floating_preview')
  end)
  return (table.concat(text, '\n'):gsub('\\', ''))
end

local function quick_fix(pattern, title)
  go_to(pattern)
  press('gra')
  press(see('(%d+): ' .. title) .. '<CR>')
  wait_for('the menu to close', function()
    return not nvim.screen():find('Type number and')
  end)
end

for _, case in ipairs({
  { 'a/rep.prm', { '-- Orders', 'replicat rep\r' }, true },
  { 'a/REP.PRM', { 'REPLICAT rep' }, true },
  { 'a/rep.prm.j2', { 'REPLICAT {{ name }}' }, true },
  { 'a/new.prm', {}, true },
  { 'a/mgr.prm', { 'PORT 7809' }, true },
  { 'a/GLOBALS', { 'ENABLEMONITORING' }, true },
  { 'a/maps.inc', { 'MAP hr.jobs, TARGET hr.jobs;' }, true },
  { 'dirprm/lib/any.INC', { 'GROUPTRANSOPS 100' }, true },
  { 'etc/conf/ogg/any.mac', { '' }, true },
  { 'a/charmm.prm', { '* CHARMM parameters', 'BONDS', 'CA CA 305.0 1.375' }, false },
  { 'a/heat.prm', { 'subsection Mesh', '  set Refinements = 3', 'end' }, false },
  { 'a/globals', { 'int count;' }, false },
  { 'a/page.inc', { '<?php', 'extract ($_GET);' }, false },
}) do
  local name, lines, is_ours = unpack(case)
  test(('%s is %sdetected'):format(name, is_ours and '' or 'not '), function()
    local path = vim.fs.joinpath(vim.env.HOME, 'names', name)
    write(path, lines)
    vim.cmd('noautocmd edit ' .. vim.fn.fnameescape(path))
    local filetype = vim.filetype.match({ buf = 0 })
    assert((filetype == 'goldengate') == is_ours, 'The file type is ' .. tostring(filetype))
    assert(name ~= 'a/page.inc' or filetype == 'php', "Neovim's own detection did not run")
  end)
end

nvim.start(vim.fs.normalize('~/init.lua'))
is_started = true

test('no server starts in an unrelated project', function()
  write('../unrelated/.git/HEAD', {})
  for _, name in ipairs({ 'package.json', 'build.sh', 'schema.sql' }) do
    write('../unrelated/' .. name, { '' })
    press((':silent edit ../unrelated/%s<CR>'):format(name))
    see(name)
  end
  edit('primary/dirprm/mgr.prm')
  local roots = eval('vim.tbl_map(function(it) return it.root_dir end, vim.lsp.get_clients({ _uninitialized = true }))')
  assert(vim.deep_equal(roots, { vim.fn.getcwd() }), vim.inspect(roots))
end)

test('a problem shows in a file that was never opened', function()
  wait_for('findings in other files', function()
    return eval('#vim.diagnostic.get()') > 0
  end)
  assert(eval('vim.fn.bufloaded("standby/dirprm/rshop.prm")') == 0)
  press(':lua vim.diagnostic.setqflist()<CR>')
  see('standby/dirprm/rshop%.prm|10 [^\n]*HANDLECOLLISIONS')
  press(':cclose<CR>')
end)

test('both headline findings appear', function()
  edit('standby/dirprm/rshop.prm')
  wait_for_findings({ ['handlecollisions-unbounded'] = true, ['keyless-lob-table'] = true })
end)

test('a hover explains the scope', function()
  local text = hover('^HANDLECOLLISIONS')
  assert_has(text, 'SHOP.PAYMENT')
  assert(not text:find('CUSTOMER'), 'The hover names a mapping above the switch:\n' .. text)
end)

test('inlay hints mark the covered mappings', function()
  see('shop_dr%.payment; HANDLECOLLISIONS')
end)

test('resting on the switch highlights its scope', function()
  go_to('^HANDLECOLLISIONS')
  local line = eval('vim.fn.search("^MAP shop.payment", "n")') - 1
  wait_for('a highlight', function()
    local range = { { line, 0 }, { line, -1 }, { details = true, overlap = true } }
    return vim.iter(eval('vim.api.nvim_buf_get_extmarks(0, -1, ...)', unpack(range))):any(function(mark)
      return vim.startswith(mark[4].hl_group or '', 'LspReference')
    end)
  end)
end)

test('a dated reload goes from quick fix to expiry', function()
  quick_fix('^HANDLECOLLISIONS', 'Limit HANDLECOLLISIONS to SHOP%.ITEM')
  wait_for_text('\nHANDLECOLLISIONS\nMAP shop.item, TARGET shop_dr.item;\nNOHANDLECOLLISIONS\n')
  wait_for_findings({ ['handlecollisions-enabled'] = true, ['handlecollisions-unbounded'] = false })

  quick_fix('^HANDLECOLLISIONS', 'Accept HANDLECOLLISIONS for SHOP%.ITEM until')
  local day = wait_for_text('ignore%[handlecollisions%-enabled%] for SHOP%.ITEM until ([%d-]+)')
  assert(day > os.date('%Y-%m-%d'), day .. ' does not lie ahead')
  wait_for_findings({ ['handlecollisions-enabled'] = false })

  local function let_the_day_pass()
    go_to('until')
    press('wciW2020-01-31<Esc>')
    wait_for_findings({ ['suppression-expired'] = true })
  end
  let_the_day_pass()
  quick_fix('^-- gglint', 'Extend until')
  wait_for_findings({ ['suppression-expired'] = false, ['handlecollisions-enabled'] = false })

  let_the_day_pass()
  quick_fix('^-- gglint', 'Remove HANDLECOLLISIONS and this comment')
  wait_for_findings({ ['suppression-expired'] = false, ['handlecollisions-enabled'] = false })
  wait_for_lines(vim.tbl_filter(function(line)
    return line ~= 'HANDLECOLLISIONS'
  end, vim.fn.readfile('standby/dirprm/rshop.prm')))
end)

test('"Add KEYCOLS" leaves the cursor on the columns', function()
  quick_fix('^MAP shop.review', 'Add KEYCOLS for SHOP%.REVIEW, and type')
  wait_for('the cursor', function()
    return eval('vim.fn.expand("<cword>")') == 'key_columns'
  end)
  press('cwstars<Esc>')
  wait_for_text('shop_dr%.review, KEYCOLS %(stars%);')
  press(':silent edit!<CR>')
end)

test('a change to gglint.toml on disk reaches the open file', function()
  wait_for_findings({ ['handlecollisions-unbounded'] = true, ['keyless-lob-table'] = true })
  write('./gglint.toml', { 'ignore = ["keyless-lob-table"]', unpack(vim.fn.readfile('gglint.toml')) })
  wait_for_findings({ ['handlecollisions-unbounded'] = true, ['keyless-lob-table'] = false })
end)

test('keywords are coloured, and gcc comments a line out', function()
  local function group_at(column)
    return eval('vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), ..., 1), "name")', column)
  end
  go_to('^MAP shop.customer')
  assert_has(group_at(1) .. ' ' .. group_at(20), 'goldengateParameter goldengateOption')
  press('gcc')
  wait_for_text('\n%-%- MAP shop.customer')
  assert_has(group_at(20), 'goldengateComment')
end)

test('a rename reaches a file that was never opened', function()
  edit('primary/dirprm/common.mac')
  go_to('reporting')
  press('grn')
  see('New Name: ')
  press('<C-U>#statistics<CR>')
  wait_for_text('^MACRO #statistics\n')
  press(':silent buffer eshop.prm | silent wall<CR>')
  wait_for('the other file', function()
    return vim.list_contains(vim.fn.readfile('primary/dirprm/eshop.prm'), '#statistics ()')
  end)
  assert(vim.list_contains(vim.fn.readfile('standby/dirprm/rshop.prm'), '#reporting ()'))
end)

test('gq formats the file', function()
  write('standby/dirprm/rtidy.prm', test_file('untidy.prm'))
  edit('standby/dirprm/rtidy.prm')
  -- Neovim gives up on a formatter after half a second, which a busy machine can exceed.
  wait_for('the formatted text', function()
    press('gggqG')
    return vim.deep_equal(lines(), test_file('formatted.prm'))
  end)
end)

test('a Replicat is typed line by line, and nothing is inserted unasked', function()
  local menus = {
    ['INCLUDE ./dirprm/'] = 'common%.mac',
    ['MAPEXCLUDE shop.'] = 'purchase',
    ['COLMAP (USEDEFAULTS, quantity = @'] = 'CASE',
  }
  edit('standby/dirprm/rtyped.prm')
  press('i')
  for _, line in ipairs(test_file('typed.prm')) do
    for column = 1, #line do
      press(line:sub(column, column))
      local suggestion = menus[line:sub(1, column)]
      if suggestion then
        wait_for('the menu', function()
          return eval('vim.fn.pumvisible()') == 1 and nvim.screen():lower():find(suggestion:lower())
        end)
      end
    end
    press('<CR>')
  end
  press('<BS><Esc>')
  wait_for_lines(test_file('typed.prm'))
end)

test('the reload snippet comes when it is asked for', function()
  press('orelo<C-X><C-O>')
  see('reload +Snippet')
  press('<C-N><C-Y>')
  wait_for_text('for source.table until [%d-]+ reload\nHANDLECOLLISIONS\nMAP source.table, ')
  press('<Esc>:lua vim.snippet.stop()<CR>')
end)

test('a payload gets findings and hovers, and keeps its own gq', function()
  write('deploy/rrest.json', test_file('payload.json'))
  edit('deploy/rrest.json')
  assert(eval('vim.bo.filetype') == 'json')
  assert(not eval('vim.bo.formatexpr .. vim.bo.omnifunc'):find('lsp'))
  wait_for_findings({ ['handlecollisions-unbounded'] = true })
  assert_has(hover('HANDLECOLLISIONS'):upper(), 'DEPOT.TRIP')
end)

for _, case in ipairs({
  { 'standby/dirsql/shop_dr.sql', 'PRIMARY', 'cwPRIMRY' },
  { 'gglint.toml', 'release', 'cwrelaese' },
}) do
  local path, word, keys = unpack(case)
  test(('a slip in %s is marked on its line as it is typed'):format(path), function()
    edit(path)
    go_to(word)
    press(keys .. '<Esc>')
    wait_for('the mark', function()
      return eval('#vim.diagnostic.get(0, { lnum = vim.fn.line(".") - 1 })') > 0
    end)
    press('u')
    wait_for('the mark to go', function()
      return eval('#vim.diagnostic.get(0)') == 0
    end)
  end)
end

test(':checkhealth finds the program and the server', function()
  press(':silent checkhealth gglint<CR>')
  see('OK gglint ')
  see('OK The server is running')
  press(':bwipeout<CR>')
end)

test(':checkhealth says how to install a missing program', function()
  press(':lua vim.lsp.config("gglint", { cmd = { "no-such-gglint", "server" } })<CR>')
  press(':silent checkhealth gglint<CR>')
  see('cargo install')
  press(':bwipeout<CR>')
end)

test(':help gglint opens the page', function()
  press(':help gglint<CR>')
  see("this folder on 'runtimepath'")
end)

io.stdout:write(('Neovim: %d passed, %d failed\n'):format(passed, failed))
vim.cmd(failed == 0 and 'qall!' or 'cquit')
