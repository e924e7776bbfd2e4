"""Invented Outlook messages, written as compound files."""

import struct

_SECTOR, _END, _FREE, _TABLE = 512, 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def storage(properties, header_bytes=8, **inner):
    """Properties go by their numbers, and are texts, bytes, integers or, for an attached message, a storage."""
    streams, table = {}, bytes(header_bytes)
    for number, held in properties.items():
        if isinstance(held, int):
            table += struct.pack("<HHIQ", 3 if held < 2**32 else 0x40, number, 0, held)
        else:
            kind = {str: "001F", bytes: "0102", dict: "000D"}[type(held)]
            streams[f"__substg1.0_{number:04X}{kind}"] = held.encode("utf-16-le") if isinstance(held, str) else held
    children = {f"__{kind}_version1.0_#{at:08X}": each for kind in inner for at, each in enumerate(inner[kind])}
    return {**streams, "__properties_version1.0": table, **children}


def compound_file(root):
    """Every stream must be under 4,096 bytes, and so lie in the root's own stream of 64-byte sectors."""
    entries, small, small_table = [], bytearray(), []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), _END][-count:] if count else []
        return start if count else _END

    def add(name, content):
        entries.append(entry := {"name": name, "next": _FREE, "child": _FREE, "start": 0, "size": 0, "kind": 1})
        if isinstance(content, bytes):
            entry |= {"kind": 2, "size": len(content), "start": chain(small_table, -(-len(content) // 64))}
            small.extend(content + bytes(-len(content) % 64))
        else:
            last, link = entry, "child"
            for inner in sorted(content, key=lambda each: (len(each), each.upper())):
                last[link] = len(entries)
                last, link = add(inner, content[inner]), "next"
        return entry

    def packed(numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers) + b"\xff" * (-4 * len(numbers) % _SECTOR)

    def place(content):
        sectors.extend(content + bytes(-len(content) % _SECTOR))
        return chain(table, -(-len(content) // _SECTOR))

    table, sectors = [_TABLE], bytearray()
    add("Root Entry", root).update(kind=5)
    entries[0] |= {"start": place(bytes(small)), "size": len(small)}
    small_start = place(packed(small_table))
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(name := each["name"].encode("utf-16-le"), len(name) + 2, each["kind"], 1),
            *(_FREE, each["next"], each["child"], each["start"], each["size"]),
        )
        for each in entries
    )
    counts = (0, 1, place(directory), 0, 4096, small_start, len(packed(small_table)) // _SECTOR, _END, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, *counts)
    return header.ljust(_SECTOR, b"\xff") + packed(table) + sectors
