"""What all the widgets share: a picture, visible errors, a still image for readers without a kernel."""

import time
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from ..places import IN_BROWSER
from .figures import Bundle, scene_bundle
from .scene import Scene

STYLE = """<style>
.sg-panel { position: relative; max-width: 920px; --jp-widgets-font-size: 16px; --jp-widgets-inline-height: 32px; }
.sg-panel .widget-html-content { line-height: 1.35; min-width: 0; }
.sg-panel button:focus-visible, .sg-panel .noUi-handle:focus { outline: 4px solid #e8590c !important; z-index: 1; }
.sg-panel .widget-toggle-buttons .widget-label { margin-right: 8px; flex: none; }
.sg-panel button.mod-active { background: #0072b2; color: #fff; font-weight: bold; }
.sg-panel .sg-off { opacity: 0.45; }
.sg-busy::after { content: "Working…"; position: absolute; top: 6px; right: 6px; z-index: 2; padding: 4px 10px;
  border-radius: 4px; background: #1b1b1b; color: #fff; font-size: 16px; animation: sg-wait 30ms step-end; }
@keyframes sg-wait { from { opacity: 0; } }
.sg-move:not(:active) { animation: sg-ignore-second-click 400ms; }
@keyframes sg-ignore-second-click { from, to { pointer-events: none; } }
body[data-jp-deck-mode="presenting"] .sg-steps svg { max-height: calc(100vh - 110px); }
.sg-spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.sg-note { padding: 4px 10px; border-radius: 4px; background: #fff3cd; color: #1b1b1b; white-space: pre-wrap; }
</style>"""

PLAYING = "playing" if "playing" in widgets.Play.class_trait_names() else "_playing"  # its name in Colab's ipywidgets 7


class Panel(widgets.VBox):
    """A subclass says what to draw in `scene`, and wires its controls through `on`."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("sg-panel")
        self.is_in_use = False
        self.picture = widgets.HTML()
        self.message = widgets.HTML()
        self.spoken = widgets.HTML().add_class("sg-spoken")
        self.tell("")

    def scene(self) -> Scene:
        raise NotImplementedError

    def redraw(self) -> None:
        self.show_scene(self.scene())

    def show_scene(self, scene: Scene) -> None:
        # The browser edition may be on a phone, where a wide picture is cut off. Only there does its page show this.
        caption = f'<p class="sg-narrow">{escape(scene.description)}</p>' if IN_BROWSER else ""
        self.picture.value = caption + scene.svg()
        self.announce(scene.description)

    def announce(self, words: str) -> None:
        """Have a screen reader say this. It reads out an alert whenever one is added to the page."""
        if self.is_in_use and not self.message.value:
            self.spoken.value = f'<div role="alert" aria-live="polite">{escape(words)}</div>'

    def lay_out(self, *rows: widgets.Widget, has_message: bool = False) -> None:
        """The note from `tell` goes last, unless the rows hold it already."""
        self.children = [widgets.HTML(STYLE, layout={"display": "none"}), *rows, self.spoken]
        if not has_message:
            self.children += (self.message,)
        self.redraw()
        self.is_in_use = True  # so that Run All does not set every widget talking

    def tell(self, words: str) -> None:
        self.message.value = f'<div role="alert" class="sg-note">{escape(words)}</div>' if words else ""
        # Not None, which the browser edition's kernel leaves out of its message, so that the note would stay hidden.
        self.message.layout.display = "" if words else "none"
        if words:
            self.spoken.value = ""  # a note is an alert itself

    def on(self, action: Callable[[], object]) -> Callable[[Any], None]:
        """A callback that acts and redraws. Jupyter would hide its errors in a log, so they are shown here.

        Meanwhile the panel says "Working…", unless it is done so soon that the word would only flicker.
        """

        def callback(_event: Any) -> None:
            self.add_class("sg-busy")
            time.sleep(0.003)  # another thread sends that news, and would otherwise have to compete with the work
            try:
                self.tell("")
                action()
                self.redraw()
            except Exception as error:
                self.tell(str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}")
            finally:
                self.remove_class("sg-busy")

        return callback

    def button(self, label: str, action: Callable[[], object]) -> widgets.Button:
        button = widgets.Button(description=label, layout={"width": "auto", "min_width": "72px", "flex": "none"})
        button.on_click(self.on(action))
        return button

    def move_button(self, label: str, action: Callable[[], object]) -> widgets.Button:
        """A button for a move that cannot be taken back. A double click presses it only once."""
        return self.button(label, action).add_class("sg-move")

    def still(self) -> Bundle:
        """What is saved in the notebook, for a reader who has no kernel."""
        return scene_bundle(self.scene())

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        data, metadata = self.still()
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {"application/vnd.jupyter.widget-view+json": view, **data}, metadata


def dim(button: widgets.Button, dimmed: bool) -> None:
    """Gray a button out. Disabling it would throw away the keyboard's focus."""
    set_class(button, "sg-off", dimmed)


def set_class(widget: widgets.DOMWidget, name: str, is_on: bool) -> None:
    """Give a widget a CSS class, or take it away."""
    if is_on:
        widget.add_class(name)
    else:
        widget.remove_class(name)


def one_of(label: str, options: list[tuple[str, Any]], value: Any) -> widgets.ToggleButtons:
    """A row of buttons. A menu would be smaller, but JupyterLab takes the arrow keys away from it."""
    style = {"button_width": "auto", "description_width": "initial"}
    buttons = widgets.ToggleButtons(options=options, value=value, description=label, style=style)
    buttons.layout = {"display": "flex", "flex_flow": "row", "align_items": "center", "margin": "2px 14px 2px 2px"}
    return buttons


def row(*controls: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(controls, layout={"flex_flow": "row wrap", "align_items": "center"})


class Stepper(Panel):
    """A panel with first, back, next, last, autoplay and a slider.

    Every step's picture must have the same size. A slide is centered, so any change would move the buttons.
    On a slide, a picture that is too tall shrinks, to leave room for the buttons and one line of code.
    """

    def __init__(self, unit: str) -> None:
        super().__init__()
        self.picture.add_class("sg-steps")
        self.slider = widgets.IntSlider(description=unit, readout_format="d", layout={"flex": "1 1 260px"})
        self.slider.observe(self.on(lambda: None), "value")
        # This is only a clock. It is hidden, since its own buttons have no names.
        self.autoplay = widgets.Play(interval=700, max=10**9, layout={"display": "none"})
        self.autoplay.observe(self._tick, "value")
        toggle = widgets.ToggleButton(description="Autoplay", layout={"width": "auto"})
        widgets.jslink((toggle, "value"), (self.autoplay, PLAYING))
        self.controls = row(
            self.button("First", lambda: self.go_to(0)),
            self.button("Back", lambda: self.go_to(self.step - 1)),
            self.button("Next", lambda: self.go_to(self.step + 1)),
            self.button("Last", lambda: self.go_to(self.slider.max)),
            toggle,
            self.autoplay,
            self.slider,
        )

    @property
    def step(self) -> int:
        return self.slider.value

    def _tick(self, _change: object) -> None:
        """The browser's clock runs on while Python answers a click, so a tick can arrive after Autoplay has stopped."""
        if getattr(self.autoplay, PLAYING):
            self.slider.value = self.step + 1 if self.step < self.slider.max else 0
            if self.step == self.slider.max:
                setattr(self.autoplay, PLAYING, False)

    def go_to(self, step: int) -> None:
        setattr(self.autoplay, PLAYING, False)
        self.slider.value = step

    def restart(self, steps: int) -> None:
        self.go_to(0)
        self.slider.max = steps
