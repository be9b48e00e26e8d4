"""What `catalog kubelet-config` prints."""

from catalog.api.kubelet_config import KubeletConfig
from catalog.cli.render.messages import say_notes
from catalog.cli.render.output import Format, note, print_json, print_rows


def render(config: KubeletConfig, form: Format) -> None:
    say_notes(config.notes)
    if form is not Format.table or config.file.syntax == "json":
        note("\n".join([*config.heading, *config.file.instructions]))
    if form is Format.json:
        print_json(config.file.content)
    elif form is Format.csv:
        print_rows(["field", "value"], config.settings.items(), form)
    else:
        print(config.file.text(config.heading), end="")
