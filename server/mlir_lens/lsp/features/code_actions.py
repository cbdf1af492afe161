"""Offers the actions in `lsp/actions`, and works out the edits of the one that is picked."""

import importlib
import logging
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from .. import actions
from ..actions import ActionRequest, CommandOffer, Offer
from ..open_file import OpenFile
from ..protocol import RequestFailed
from ..server import SMALL_FILE, LensServer

logger = logging.getLogger(__name__)

_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite, types.CodeActionKind.RefactorExtract]


@dataclass
class _Offered:
    """Goes to the editor with an action and comes back, so that the offer can be found again."""

    title: str
    version: int
    params: types.CodeActionParams


def register(server: LensServer) -> None:
    """Answers requests for actions, and for the edits of one."""

    def offers(file: OpenFile, params: types.CodeActionParams) -> Iterator[Offer | CommandOffer]:
        chunk = file.document.chunk_at(params.range.start.line)
        if not chunk:
            return
        for module in _action_modules():
            try:
                yield from module.offers(
                    ActionRequest(file, chunk, file.span(params.range), list(params.context.diagnostics))
                )
            except Exception:
                logger.exception("%s failed", module.__name__)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_KINDS, resolve_provider=True))
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        file, only, found = server.files.get(params.text_document.uri), params.context.only, []
        if not file:
            return []
        for offer in offers(file, params):
            if only and not any(f"{offer.kind.value}.".startswith(f"{getattr(kind, 'value', kind)}.") for kind in only):
                continue
            if isinstance(offer, CommandOffer):
                found.append(types.CodeAction(offer.title, offer.kind, command=_command(offer, server)))
                continue
            action = types.CodeAction(offer.title, offer.kind, list(offer.fixes) or None, offer.is_preferred or None)
            if _can_resolve(server):
                action.data = server.protocol.to_json(_Offered(offer.title, file.version, params))
            elif _is_too_costly(offer, file, params):
                continue
            elif (rewrite := offer.rewrite()).refusals:
                if not _support(server).disabled_support:
                    continue
                action.disabled = types.CodeActionDisabled(rewrite.refusals[0].message)
            else:
                action.edit = server.workspace_edit(file, rewrite.edits)
            found.append(action)
        return found

    @server.feature(types.CODE_ACTION_RESOLVE)
    def resolve(action: types.CodeAction) -> types.CodeAction:
        if action.edit or not action.data:
            return action
        offered = server.protocol.from_json(action.data, _Offered)
        params = offered.params
        file = server.files.get(params.text_document.uri)
        current = offers(file, params) if file and file.version == offered.version else ()
        offer = next((each for each in current if each.title == offered.title), None)
        if not file or not isinstance(offer, Offer):
            raise JsonRpcContentModified("The text has changed since this action was offered")
        rewrite = offer.rewrite()
        if rewrite.refusals:
            first = rewrite.refusals[0]
            raise RequestFailed(f"Line {first.span.start[0] + 1}: {first.message}")
        action.edit = server.workspace_edit(file, rewrite.edits)
        return action


@cache
def _action_modules() -> list[ModuleType]:
    names = [each.name for each in pkgutil.iter_modules(actions.__path__)]
    return [importlib.import_module(f"{actions.__name__}.{name}") for name in names]


def _command(offer: CommandOffer, server: LensServer) -> types.Command:
    own = f"mlirLens.{offer.command}"
    name = own if own in server.editor_commands else f"mlir-lens.{offer.command}"
    return types.Command(offer.title, name, arguments=offer.arguments)


def _support(server: LensServer) -> types.CodeActionClientCapabilities:
    document = server.client_capabilities.text_document
    return (document.code_action if document else None) or types.CodeActionClientCapabilities()


def _can_resolve(server: LensServer) -> bool:
    support = _support(server).resolve_support
    return support is not None and "edit" in support.properties


def _is_too_costly(offer: Offer, file: OpenFile, params: types.CodeActionParams) -> bool:
    """An editor that wants the edits at once must not have a large file rewritten each time its cursor moves."""
    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    return is_automatic and offer.kind != types.CodeActionKind.QuickFix and len(file.document.lines) > SMALL_FILE
