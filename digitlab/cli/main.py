"""The command group, and the app's own command."""

import gc
import io
import sys
from typing import Any

import click

from digitlab.cli import code, managing, predicting
from digitlab.errors import InputError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:  # click ends quietly, as a command before `head` should
            raise
        except OSError as error:  # such as a full disk under the output
            raise click.ClickException(str(error)) from None


@click.group(
    cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="digitlab")
@click.pass_context
def main(context: click.Context) -> None:
    """Draw a digit, and every model answers. With no command, opens the app."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # JSON and CSV are UTF-8 on every system
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next that is free.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--share", is_flag=True, help="Listen on the network too, so that a class can join.")
@click.option(
    "--host-name",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="A further name to answer to, such as a proxy's.",
)
@click.option(
    "--embed-from",
    multiple=True,
    metavar="ORIGIN",
    help="A site that may show /pad in a frame, such as https://slides.example.",
)
def serve(
    port: int | None, no_browser: bool, share: bool, hosts: tuple[str, ...], embed_from: tuple[str, ...]
) -> None:
    """Run the app."""
    gc.disable()  # starting leaves little to collect; the server switches it on again once warm
    from digitlab.web.server.startup import launch

    launch(port, open_browser=not no_browser, share=share, hosts=hosts, embed_from=embed_from)


for command in (
    predicting.predict,
    predicting.evaluate,
    managing.models,
    managing.train,
    code.code,
    managing.import_model,
    managing.export_model,
):
    main.add_command(command)
