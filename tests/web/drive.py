"""Serves the built page on localhost, and uses it in Chromium as a person would. Usage: drive.py SITE [PICTURES]"""

import functools
import http.server
import io
import json
import shutil
import struct
import subprocess
import sys
import threading
import time
import tomllib
from pathlib import Path

from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import sync_playwright

SOFTWARE_WEBGPU = """--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-features=Vulkan
    --use-vulkan=swiftshader --use-angle=swiftshader --disable-quic""".split()
SIZE = {"width": 640, "height": 400}
# Clear of the panel, the timeline and any message.
PAST_PANEL = (275, 0, 640, 250)
COPY_LINK = (44, 170)
SAVE_VIDEO = (417, 373)
EDIT_CODE = (196, 198)
CODE = (450, 60)
CODE_CARD = (250, 0, 640, 200)
PANEL = (0, 0, 260, 250)
# Only a hang should reach this.
PATIENCE = 240


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Visit:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.goto(url)

    def until(self, what, attempt):
        began = time.monotonic()
        while not (found := attempt()):
            assert not problems and not self.page.text_content("#why"), (problems, self.page.text_content("#why"))
            assert time.monotonic() < began + PATIENCE, f"gave up waiting for {what}"
            self.page.wait_for_timeout(100)
        print(f"{what}: {time.monotonic() - began:.0f} s", flush=True)
        return found

    def picture(self, box=PAST_PANEL):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB").crop(box)

    def sees(self, what, holds, box=PAST_PANEL):
        picture = self.until(what, lambda: next(filter(holds, [self.picture(box)]), None))
        self.save_picture(what)
        return picture

    def save_picture(self, name):
        if len(sys.argv) > 2:
            self.page.screenshot(path=Path(sys.argv[2], f"{name}.png"))

    def settled(self, box=PAST_PANEL):
        def attempt():
            first = self.picture(box)
            self.page.wait_for_timeout(700)
            return first if changed(first, self.picture(box)) == 0 else None

        return self.until("a still picture", attempt)

    def has_title(self, title):
        self.until(title, lambda: self.page.title() == title)

    def kept(self, what, holds):
        def attempt():
            text = self.page.evaluate("localStorage.getItem('stormo/settings.toml')")
            return text and holds(scene := tomllib.loads(text)["scene"]) and scene

        return self.until(what, attempt)

    def drop(self, name, contents):
        script = """([name, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
        self.page.evaluate(script, [name, list(contents)])

    def click(self, place):
        self.page.mouse.move(*place)
        self.page.wait_for_timeout(500)
        self.page.mouse.click(*place)


def changed(one, other):
    return sum(ImageChops.difference(one, other).convert("L").histogram()[9:])


def is_water(picture):
    red, _, blue = ImageStat.Stat(picture).mean
    return blue > 2 * red and blue > 50


def is_dusk(picture):
    red, _, blue = ImageStat.Stat(picture).mean
    return red > blue


def is_dark(picture):
    return max(ImageStat.Stat(picture).mean) < 100


def has_red_animals(picture):
    red, _, blue = picture.split()
    return sum(ImageChops.subtract(red, blue).histogram()[30:]) > 100


def red_model():
    """A .glb file of one upright triangle, which an animation rocks."""
    data = struct.pack("<9f2f8f", 0, 0, 2, 0, 2, -2, 0, -2, -2, 0, 1, 0, 0, 0, 1, 0, 0.28, 0, 0.96)
    floats = {"bufferView": 0, "componentType": 5126}
    channel = {"sampler": 0, "target": {"node": 0, "path": "rotation"}}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "animations": [{"channels": [channel], "samplers": [{"input": 1, "output": 2}]}],
        "accessors": [
            {**floats, "type": "VEC3", "count": 3, "min": [0, -2, -2], "max": [0, 2, 2]},
            {**floats, "byteOffset": 36, "type": "SCALAR", "count": 2},
            {**floats, "byteOffset": 44, "type": "VEC4", "count": 2},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def new_context(browser, **options):
    context = browser.new_context(**options)
    context.on("console", lambda message: message.type == "error" and problems.append((message.text, message.location)))
    context.on("weberror", lambda error: problems.append(str(error.error)))
    context.on("request", lambda request: request.url.startswith(origin) or problems.append(request.url))
    return context


def saves_a_moment(visit):
    before = visit.settled(PANEL)
    visit.page.keyboard.press("Control+s")
    visit.sees("the page of files", lambda picture: changed(picture, before) > 2000, PANEL)
    visit.settled(PANEL)
    with visit.page.expect_download() as download:
        visit.page.keyboard.press("Enter")
    assert download.value.suggested_filename == "starlings-1.stormo"
    moment = Path(download.value.path()).read_bytes()
    assert moment.startswith(b"STORMO")
    visit.settled(PANEL)
    return moment


def plays_and_shares(context):
    visit = Visit(context, origin)
    page = visit.page
    visit.has_title("Stormo: fish")
    first = visit.sees("water", is_water)
    visit.sees("motion", lambda picture: changed(picture, first) > 500)
    page.keyboard.press("p")
    paused = visit.settled()
    outlines = ImageChops.difference(paused, ImageChops.offset(paused, 1, 0)).convert("L")
    assert sum(outlines.histogram()[25:]) > 500, "the water has fish in it"

    page.mouse.move(420, 200)
    page.mouse.down()
    page.mouse.move(520, 230)
    page.mouse.up()
    visit.sees("an orbit", lambda picture: changed(picture, paused) > 5000)

    page.keyboard.press("2")
    visit.has_title("Stormo: starlings")
    visit.sees("dusk", is_dusk)
    page.keyboard.press("h")
    shared = visit.kept("the falcon in the settings", lambda scene: scene["predator"][0]["enabled"])

    moment = saves_a_moment(visit)
    visit.click(COPY_LINK)
    visit.until("the link", lambda: "#scene=" in page.url)
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.url
    with page.expect_download() as download:
        page.keyboard.press("F12")
    assert is_dusk(Image.open(download.value.path()).convert("RGB"))

    # One step brings the falcon in. The third view rides behind it as it stoops, and so looks down at the dark marsh.
    assert not is_dark(visit.picture())
    for key in "svvv":
        page.keyboard.press(key)
    visit.sees("the falcon's view", is_dark)
    page.close()
    return link, shared, moment


def opens_offline_as_it_was_left(context):
    context.set_offline(True)
    visit = Visit(context, origin)
    visit.has_title("Stormo: starlings")
    visit.page.close()


def opens_files_and_saves_a_video(context, moment):
    visit = Visit(context, origin)
    page = visit.page
    visit.has_title("Stormo: starlings")
    page.keyboard.press("p")
    for name, contents in [("mine.toml", b"base = 'starlings'"), ("strike.stormo", moment)]:
        page.evaluate("import('./host.js').then((host) => host.browse())")
        with page.expect_file_chooser() as chooser:
            page.get_by_label("Choose a scene file").click()
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": contents})
        visit.has_title(f"Stormo: {name}")

    for _ in range(8):
        page.keyboard.press("s")
    before = visit.settled(PANEL)
    visit.click(SAVE_VIDEO)
    visit.sees("the name of the video", lambda picture: changed(picture, before) > 2000, PANEL)
    visit.settled(PANEL)
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    probe = "ffprobe -v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0".split()
    size = subprocess.run([*probe, download.value.path()], capture_output=True, text=True, check=True).stdout
    assert (download.value.suggested_filename, size.strip()) == ("strike-1.webm", "640,400,5")
    page.close()


def takes_a_dropped_model_and_asks_for_it_again_after_a_reload(context):
    visit = Visit(context, origin)
    visit.has_title("Stormo: fish")
    visit.page.keyboard.press("p")
    visit.drop("white.toml", b"base = 'fish'\nlook.backdrop = 'plain'\nspecies.count = 200")
    visit.has_title("Stormo: white.toml")
    assert not has_red_animals(visit.settled())
    visit.drop("koi.glb", red_model())
    visit.sees("the dropped model", has_red_animals)
    visit.kept("the model in the settings", lambda scene: scene["species"][0]["body"] == "koi.glb")

    visit.page.reload()
    visit.has_title("Stormo: white.toml")
    visit.page.keyboard.press("p")
    assert not has_red_animals(visit.settled())
    visit.save_picture("the request for the model")
    visit.drop("koi.glb", red_model())
    visit.sees("the model again", has_red_animals)
    visit.page.close()


def plays_a_dropped_track_file(context):
    visit = Visit(context, origin)
    visit.has_title("Stormo: fish")
    rows = [f"{frame / 10},{fish},{frame / 20},{fish / 5}" for frame in range(100) for fish in range(5)]
    visit.drop("filmed.csv", "\n".join(["time,id,x,y", *rows]).encode())
    visit.has_title("Stormo: filmed.csv")
    visit.page.keyboard.press("p")
    paused = visit.settled()
    visit.save_picture("a played file")
    visit.page.keyboard.press("p")
    visit.sees("the fish swim on", lambda picture: changed(picture, paused) > 50)
    visit.page.close()


def runs_a_typed_rule_and_keeps_the_last_good_one(context):
    def steering(force):
        return f"fn steer(me: Boid) -> vec3f {{ return {force}; }}"

    def type_code(code):
        visit.page.keyboard.press("Control+a")
        visit.page.keyboard.type(code)

    def has_warning(picture):
        red, _, blue = picture.split()
        return ImageChops.subtract(red, blue).getextrema()[1] > 70

    visit = Visit(context, origin)
    visit.has_title("Stormo: fish")
    scene = f"look.backdrop = 'night'\nspecies = {{ count = 20, law = 'none' }}\nrule.code = '{steering('vec3f()')}'"
    visit.drop("mine.toml", scene.encode())
    visit.has_title("Stormo: mine.toml")
    visit.page.keyboard.press("p")
    before = visit.settled(CODE_CARD)
    visit.click(EDIT_CODE)
    visit.sees("the editor", lambda picture: changed(picture, before) > 500, CODE_CARD)
    visit.click(CODE)
    visit.settled(PANEL)
    good = steering("settings.pull * me.position")
    type_code(good)
    visit.kept("the typed rule", lambda scene: scene["rule"][0]["code"] == good)
    assert not has_warning(visit.picture(CODE_CARD))
    # Only the browser's own compiler refuses this mix of operators.
    type_code(steering("vec3f(f32(me.id < 1u || me.id > 2u && me.id < 9u))"))
    visit.sees("the mistake", has_warning, CODE_CARD)
    visit.kept("the last good rule", lambda scene: scene["rule"][0]["code"] == good)
    visit.page.close()


def restores_on_a_phone(context, link, shared):
    visit, sky = Visit(context, link), (0, 60, 360, 300)
    page = visit.page
    visit.has_title("Stormo: link")
    visit.sees("dusk on a phone", is_dusk, sky)
    restored = visit.kept("the link's scene", lambda scene: scene["species"][0]["body"] == "starling")
    for table in ["predator", "world", "look"]:
        assert restored[table] == shared[table], table
    assert restored["predator"][0]["enabled"] and restored["species"][0]["count"] == 1000

    page.keyboard.press("p")
    paused = visit.settled(sky)
    fingers = context.new_cdp_session(page)
    for kind, points in [("touchStart", [(100, 200)]), ("touchMove", [(180, 100)]), ("touchEnd", [])]:
        points = [{"x": x, "y": y} for x, y in points]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    visit.sees("an orbit by touch", lambda picture: changed(picture, paused) > 1000, sky)
    assert page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]
    assert page.locator("canvas").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}

    page.keyboard.press("1")
    visit.kept("a change of scene", lambda scene: scene["species"][0]["body"] == "fish")
    page.reload()
    visit.has_title("Stormo: fish")
    page.wait_for_timeout(1000)
    assert page.title() == "Stormo: fish", "a reload does not go back to the link"
    page.close()


def checks_the_gpu_and_names_a_pipeline_that_fails(context):
    # Makes one pipeline fail as a driver's compiler would, in the viewer but not on the page that checks the GPU.
    context.add_init_script("""if (navigator.gpu && !location.search) {
        const [create, pop] = ["createComputePipeline", "popErrorScope"].map((name) => GPUDevice.prototype[name]);
        let hasFailed = false;
        GPUDevice.prototype.createComputePipeline = function (descriptor) {
            hasFailed = descriptor.label === "render/cull pose_instances";
            return create.call(this, descriptor);
        };
        GPUDevice.prototype.popErrorScope = function () {
            const error = pop.call(this);
            return hasFailed ? ((hasFailed = false), Promise.resolve(new GPUInternalError("no matching call"))) : error;
        };
    }""")
    visit = Visit(context, origin)
    page = visit.page
    page.get_by_text("cannot compile the pipeline `render/cull pose_instances`").wait_for()
    assert "no matching call" in page.text_content("#why")
    page.get_by_role("button", name="Check this GPU").click()
    page.wait_for_url("**/?check")
    for name in ["pipelines", "radius", "nearest", "repeat", "picture", "speed"]:
        visit.until(f"the check of {name}", lambda name=name: f"  {name} " in page.text_content("#report"))
    report = page.text_content("#report")
    assert report.endswith("All 7 checks passed."), report
    print(report)
    visit.save_picture("the report")

    # Safari refuses the clipboard once a click is over. The page must then show the report to be copied by hand.
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(); }")
    page.get_by_role("button", name="Copy the report").click()
    page.get_by_role("dialog").get_by_text("All 7 checks passed.").wait_for()
    page.close()


def explains_without_webgpu(context):
    context.add_init_script("delete Navigator.prototype.gpu")
    visit = Visit(context, origin)
    visit.page.get_by_text("needs WebGPU").wait_for()
    visit.sees("the poster", is_water, (0, 0, 640, 100))


problems = []
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=sys.argv[1]))
threading.Thread(target=server.serve_forever, daemon=True).start()
origin = f"http://127.0.0.1:{server.server_port}/"

with sync_playwright() as playwright:
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome", "chromium-browser"])), None)
    assert program, "found no browser; install Chromium or Google Chrome"
    browser = playwright.chromium.launch(executable_path=program, args=SOFTWARE_WEBGPU)
    desktop = new_context(browser, viewport=SIZE, permissions=["clipboard-read", "clipboard-write"])
    link, shared, moment = plays_and_shares(desktop)
    opens_offline_as_it_was_left(desktop)
    opens_files_and_saves_a_video(desktop, moment)
    takes_a_dropped_model_and_asks_for_it_again_after_a_reload(new_context(browser, viewport=SIZE))
    plays_a_dropped_track_file(new_context(browser, viewport=SIZE))
    runs_a_typed_rule_and_keeps_the_last_good_one(new_context(browser, viewport=SIZE))
    phone = new_context(browser, viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
    restores_on_a_phone(phone, link, shared)
    checks_the_gpu_and_names_a_pipeline_that_fails(new_context(browser, viewport=SIZE))
    explains_without_webgpu(new_context(browser, viewport=SIZE))
    assert not problems, problems
    print(f"The page works in Chromium {browser.version}.")
