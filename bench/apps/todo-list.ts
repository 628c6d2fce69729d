import type { Locator, Page } from "playwright";

/** What a user can do in any TodoMVC example. */
export class TodoList {
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  #item(title: string): Locator {
    return this.#page.getByRole("listitem").filter({ hasText: title });
  }

  async add(...titles: string[]): Promise<void> {
    const field = this.#page.getByPlaceholder("What needs to be done?");
    for (const title of titles) {
      await field.fill(title);
      await field.press("Enter");
    }
  }

  async complete(title: string): Promise<void> {
    await this.#item(title).getByRole("checkbox").click();
  }

  async completeAll(): Promise<void> {
    await this.#page.locator("#toggle-all").click();
  }

  async edit(title: string, newTitle: string): Promise<void> {
    await this.#page.getByText(title, { exact: true }).dblclick();
    const field = this.#page.locator(".editing .edit");
    await field.fill(newTitle);
    await field.press("Enter");
  }

  async remove(title: string): Promise<void> {
    await this.#item(title).hover();
    await this.#item(title).getByRole("button").click();
  }

  async show(filter: "All" | "Active" | "Completed"): Promise<void> {
    await this.#page.getByRole("link", { name: filter, exact: true }).click();
  }

  async clearCompleted(): Promise<void> {
    await this.#page.getByRole("button", { name: "Clear completed" }).click();
  }
}
