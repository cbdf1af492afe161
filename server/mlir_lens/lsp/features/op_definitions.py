"""Loads op definitions from `.td` files in the background, and again whenever one of them changes."""

from __future__ import annotations

import asyncio
import logging
import os
import time
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from lsprotocol import types

from mlir_analysis import set_default_registry, standard_registry

from .. import definition_loader
from ..definition_problems import ShownProblems
from ..rereading import bring_up_to_date
from ..server import LensServer
from ..sources import uri_of, workspace_folders

if TYPE_CHECKING:
    from mlir_analysis.definitions.tablegen import Project

logger = logging.getLogger(__name__)

_PATTERNS = "**/*.td", "**/tablegen_compile_commands.yml"
_WATCHERS = "mlir-lens.definitions"
_HEAD_START = 3.0
"""Seconds that the first files get to be analysed, before any load. Steady typing could put that off for long."""
_BETWEEN_LOOKS = 1.0
"""Seconds. Where the editor watches no files, we look at them ourselves as the user works, but no more often."""


def register(server: LensServer) -> None:
    """Nothing is loaded until a first file has been opened and read."""
    keeper = _Keeper(server)
    server.on_analysed.append(keeper.on_progress)
    server.on_busy.append(lambda file, is_busy: keeper.on_progress())
    server.on_settings.append(keeper.on_settings)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        keeper.load_again()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        keeper.load_again()


class _Keeper:
    """Keeps the default registry true to the files. One load runs at a time."""

    def __init__(self, server: LensServer) -> None:
        self._server = server
        self._problems = ShownProblems(server)
        self._project: Project | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_stale = False
        self._settings: object = None
        """Those that the last load went by."""
        self._named: list[str] | None = None
        """The folders of the setting, as they are being watched."""
        self._loaded_at = self._looked_at = 0.0

    def on_progress(self) -> None:
        if not self._task:
            self._start()
        elif not self._watching() and self._task.done() and time.time() > self._looked_at + _BETWEEN_LOOKS:
            self._task = asyncio.create_task(self._look_for_changes())

    def on_settings(self) -> None:
        if self._settings != self._present_settings():
            self.load_again()

    def load_again(self) -> None:
        if self._task:
            self._start()

    def _start(self) -> None:
        self._is_stale = True
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())

    async def _look_for_changes(self) -> None:
        self._looked_at = time.time()
        own = self._project and self._project.own
        if own is not None and await asyncio.to_thread(_has_changed, own.files, self._loaded_at):
            self._is_stale = True
        await self._run()

    async def _run(self) -> None:
        while self._is_stale:
            if not self._project:
                await self._let_files_open()
            self._is_stale, self._loaded_at = False, time.time()
            try:
                await self._use(await self._load())
            except definition_loader.LoadError as error:
                self._warn(f"The .td files were not read: {error}")
            except Exception:
                logger.exception("Using new op definitions failed")

    async def _let_files_open(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_HEAD_START):
                for file in list(self._server.files.values()):
                    await self._server.analysed(file)

    async def _load(self) -> Project:
        server, self._settings = self._server, self._present_settings()
        workspace = workspace_folders(server)
        named = [os.path.normpath(_resolved(path, workspace)) for path in server.settings.definitions.paths]
        if named != self._named:
            self._watch(named)
            if missing := [path for path in named if not os.path.isdir(path)]:
                self._warn(f"mlirLens.definitions.paths names what is no folder: {', '.join(missing)}")
        tool = server.settings.opt.path
        tablegen = await asyncio.to_thread(import_module, "mlir_analysis.definitions.tablegen")
        llvm = None
        if server.settings.definitions.system:
            llvm = await asyncio.to_thread(
                tablegen.find_llvm, _resolved(tool, workspace) if os.path.dirname(tool) else tool
            )
        if not (workspace or named or llvm):
            nothing: Project = tablegen.Project(None, None)
            return nothing
        return await definition_loader.load(server, [*workspace, *named], llvm)

    async def _use(self, project: Project) -> None:
        server, old = self._server, self._project
        self._project = project
        self._problems.show(project.problems)
        if project.fingerprint == (old.fingerprint if old else ""):
            return
        set_default_registry(standard_registry().with_sources(*project.sources()))
        for file in sorted(server.files.values(), key=lambda file: len(file.document.lines)):
            await bring_up_to_date(server, file, old.own if old else None, project.own)
            await asyncio.sleep(0)
        server.refresh_decorations()
        await asyncio.to_thread(
            import_module, "...foreign_markdown", __name__
        )  # Or else the first hover would wait for it.

    def _watching(self) -> types.DidChangeWatchedFilesClientCapabilities | None:
        workspace = self._server.client_capabilities.workspace
        offered = workspace.did_change_watched_files if workspace else None
        return offered if offered and offered.dynamic_registration else None

    def _watch(self, named: list[str]) -> None:
        """A plain pattern covers only the workspace."""
        was_watching, self._named = self._named is not None, named
        if not (offered := self._watching()):
            return
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        if was_watching:
            self._server.client_unregister_capability(
                types.UnregistrationParams([types.Unregistration(_WATCHERS, method)])
            )
        patterns: list[str | types.RelativePattern] = [*_PATTERNS]
        for folder in named:
            if offered.relative_pattern_support and (uri := uri_of(folder)):
                patterns += [types.RelativePattern(uri, pattern) for pattern in _PATTERNS]
            else:
                patterns += [f"{folder.replace(os.sep, '/')}/{pattern}" for pattern in _PATTERNS]
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(each) for each in patterns])
        registration = types.Registration(_WATCHERS, method, self._server.protocol.to_json(options))
        self._server.client_register_capability(types.RegistrationParams([registration]))

    def _present_settings(self) -> object:
        return self._server.settings.definitions, self._server.settings.opt.path

    def _warn(self, message: str) -> None:
        self._server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def _resolved(path: str, workspace: list[str]) -> str:
    """A relative path counts from the first workspace folder."""
    root = workspace[0] if workspace else os.getcwd()
    return os.path.join(root, os.path.expanduser(path.replace("${workspaceFolder}", root)))


def _has_changed(paths: list[str], since: float) -> bool:
    try:
        return any(os.stat(path).st_ctime >= since for path in paths)
    except OSError:
        return True
