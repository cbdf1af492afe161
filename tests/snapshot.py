"""All that the reader and the binder know of a document, as data that can be compared."""

from mlir_analysis.analyses.names import Names
from mlir_analysis.analyses.verification import chunk_errors
from mlir_analysis.ir.nodes import Formed, Op


def snapshot(document):
    return document.refusal, [_chunk(chunk) for chunk in document.chunks]


def _chunk(chunk):
    names = chunk.solved(Names)
    errors = sorted(
        (each.span, each.code, each.message, [note.at.span for note in each.notes]) for each in chunk_errors(chunk)
    )
    return chunk.start, chunk.end, chunk.dump, errors, [_statement(each, chunk, names) for each in chunk.body.walk()]


def _statement(statement, chunk, names):
    assert statement.alive
    found = [type(statement).__name__, statement.extent, statement.fault, statement.parent.open_at]
    if isinstance(statement, Formed):
        found += [statement.form.text, statement.names, statement.trailer]
        for value in statement.defined:
            uses = [user.use(number).span for user, number in value.uses()]
            assert len(uses) == len(value.users)
            found.append((value.name, value.span, value.index, value.type, names.name(value), uses))
    if isinstance(statement, Op):
        found.append([operand and (operand.name, operand.span) for operand in statement.operands])
        found.append([token.span for _, token in chunk.symbols.uses(statement)])
        for region in statement.regions:
            assert region.op is statement
            found.append(
                (region.open_at, region.close and region.close.position, [each.span for each in region.labels])
            )
            found.append({name: value.span for name, value in region.scope.items()})
            found.append({name: [op.span for op in ops] for name, ops in region.symbols.items()})
    return found
