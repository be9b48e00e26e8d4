"""Gives commands to gcloud's or az's own argument parser, and runs none of them.

Run it with the tool's Python. It takes the tool's name and the folders of its libraries, and reads
lists of arguments as JSON. It exits with 2 at the first that the tool refuses.
"""

import json
import sys
from unittest.mock import patch


def gcloud(commands):
    from googlecloudsdk import gcloud_main

    cli = gcloud_main.CreateCLI([])
    with patch("googlecloudsdk.calliope.backend.Command.Run", return_value=None):
        for arguments in commands:
            cli.Execute(arguments)


def az(commands):
    from azure.cli.core import get_default_cli
    from azure.cli.core.commands import AzCliCommandInvoker

    with patch.object(AzCliCommandInvoker, "_run_job", return_value=None):
        for arguments in commands:
            if get_default_cli().invoke(arguments):
                sys.exit(2)


if __name__ == "__main__":
    sys.path[:0] = sys.argv[2:]
    {"gcloud": gcloud, "az": az}[sys.argv[1]](json.load(sys.stdin))
