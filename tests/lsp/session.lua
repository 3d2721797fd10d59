-- What a person does in Neovim: break a launch, see the finding, take the quick fix, save.
local function await(what, condition)
  assert(vim.wait(120000, condition, 20), "timed out waiting for " .. what)
end

local function session()
  local lead = "  /*é😀*/ "
  vim.api.nvim_buf_set_lines(0, 2, 4, true, { lead .. "k<<<10, 64>>>();", "  return 0;" })
  await("the finding", function() return #vim.diagnostic.get(0) == 1 end)
  local finding = vim.diagnostic.get(0)[1]
  assert(finding.source == "warplint" and finding.lnum == 2 and finding.col == #lead, vim.inspect(finding))

  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  vim.api.nvim_win_set_cursor(0, { 3, #lead })
  vim.lsp.buf.code_action()
  await("the fix", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd("write")
end

local succeeded, problem = pcall(session)
if not succeeded then io.stderr:write(tostring(problem), "\n") end
vim.cmd(succeeded and "quitall!" or "cquit")
