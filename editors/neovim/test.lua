-- From the project's root: nvim --clean --headless -l editors/neovim/test.lua
dofile("editors/neovim/mlir-lens.lua")
vim.cmd("filetype on | set noswapfile | edit examples/counter.mlir")
local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()

local function expect(what, condition)
  assert(vim.wait(60000, condition, 10), "never saw: " .. what)
  io.stdout:write("ok: ", what, "\n")
end

local function text_of(number)
  return table.concat(vim.api.nvim_buf_get_lines(number, 0, -1, true), "\n")
end

local function go_to(text)
  vim.api.nvim_set_current_win(window)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text) > 0, text)
end

local function has_diagnostic(kind)
  return vim.iter(vim.diagnostic.get(buffer)):any(function(each)
    return vim.startswith(each.code, kind)
  end)
end

expect("the alias diagnostic", function()
  return has_diagnostic("alias")
end)

expect("an inlay hint", function()
  return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = buffer })):find("batch[0] + extra[0]", 1, true) ~= nil
end)

go_to("%again =")
vim.lsp.buf.hover()
expect("a hover that names the other handle", function()
  local float = vim.b[buffer].lsp_floating_preview
  return float ~= nil and text_of(vim.api.nvim_win_get_buf(float)):find("%steps", 1, true) ~= nil
end)

go_to("%one =")
vim.cmd("MlirDependents")
expect("a slice in the quickfix list", function()
  local lines = vim.tbl_map(function(item)
    return item.lnum
  end, vim.fn.getqflist())
  return vim.deep_equal(lines, { 11, 12 })
end)

local client = vim.lsp.get_clients({ name = "mlir_lens" })[1]
client:notify("workspace/didChangeConfiguration", { settings = { mlirLens = { diagnostics = { alias = "off" } } } })
expect("a setting at work", function()
  return not has_diagnostic("alias")
end)

go_to("@main")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title == "Promote resources to arguments"
  end,
})
expect("the quick-fix applied", function()
  return text_of(buffer):find("tf.aliasing_output", 1, true) ~= nil and not text_of(buffer):find("VarHandleOp")
end)

go_to("%rows,")
vim.cmd("normal! ax")
expect("an error after an edit", function()
  return has_diagnostic("value")
end)
