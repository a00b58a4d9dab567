#!/usr/bin/python3
"""A GTK 4 window with an ordinary field and three that hide their text. It prints what happens to it as JSON lines."""
import json

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402


def report(event, **facts):
    print(json.dumps({"event": event, **facts}), flush=True)


notes = Gtk.TextView(height_request=80)
notes.get_buffer().connect("changed", lambda it: report("text", text=it.props.text))
button = Gtk.Button(label="Count")
button.connect("clicked", lambda _: report("pressed"))
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
entries = [Gtk.Entry(tooltip_text="City"), Gtk.Entry(tooltip_text="PIN", visibility=False)]
for entry in entries:
    entry.update_property([Gtk.AccessibleProperty.LABEL], [entry.props.tooltip_text])
    entry.connect("changed", lambda it: report("entry", text=it.props.text, name=it.props.tooltip_text))
filled = [Gtk.PasswordEntry(text="canary-one"), Gtk.Entry(text="canary-two", visibility=False)]
for widget in [notes, button, *entries, *filled]:
    box.append(widget)
Gtk.Window(title="Four", default_width=400, child=box).present()
GLib.MainLoop().run()
