"""Reads the stand-in through oggrestapi, and compares what it gets with a snapshot.

oggrestapi is generated from Oracle's description of the REST API. So this shows that the stand-in
has the addresses, the login and the envelope that another client expects. It cannot show that the
members inside an answer are those of a real server.

Usage: drive.py URL CA_CERT DIRPRM
"""

import json
import os
import sys
from pathlib import Path

from oggrestapi import OGGRestAPI


def main(url: str, ca_cert: str, folder: Path) -> None:
    def connect(password: str) -> OGGRestAPI:
        return OGGRestAPI(
            url,
            os.environ["GGLINT_USER"],
            password,
            deployment="east",
            reverse_proxy=True,
            ca_cert=ca_cert,
            test_connection=False,
            timeout=30,
        )

    def saved(name: str) -> list[str]:
        return (folder / name).read_text().splitlines()

    api = connect(os.environ["GGLINT_PASSWORD"])
    manifest = json.loads((folder / "gglint-snapshot.json").read_text())
    commands = (folder / "deployment.oby").read_text()

    processes = {it["name"]: api.get_extract(it["name"]) for it in api.list_extracts()}
    processes |= {it["name"]: api.get_replicat(it["name"]) for it in api.list_replicats()}
    statuses = {it["name"]: it["status"] for it in manifest["processes"]}
    assert {name: it["status"] for name, it in processes.items()} == statuses
    for name, process in processes.items():
        assert process["config"] == saved(f"{name}.prm")
    for file in api.list_configuration_files():
        assert api.get_configuration_file(file["name"])["lines"] == saved(file["name"])
    assert api.get_extract_report("EORD", "EORD.rpt")["lines"] == saved("dirrpt/EORD.rpt")

    paths = [api.get_distribution_path(it["name"]) for it in api.list_distribution_paths()]
    assert all(path["source"]["uri"] in commands for path in paths)
    assert api.list_receiver_paths() == []
    assert [it["name"] for it in api.list_parameters()] == manifest["parameters"]
    assert api.get_service_health()["serviceName"] == "adminsrvr"
    assert api.get_config_summary()["build"]["version"].startswith(manifest["release"])

    for status, call in [(404, lambda: api.get_extract("NONE")), (401, connect("no").list_extracts)]:
        try:
            call()
        except RuntimeError as error:
            assert f"ERROR (code {status})" in str(error), error
        else:
            raise AssertionError(f"no error {status}")
    print(f"{len(processes)} processes and {len(paths)} path agree")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
